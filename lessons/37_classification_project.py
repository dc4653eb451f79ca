# %% [markdown]
# # 37. A classification project
#
# A hospital sends you a file. Each row describes a tumour, and one column says whether it turned out to be
# *benign* (harmless) or *malignant* (a cancer). Can a network tell the two apart, and how far could anyone
# trust its answer? In this lesson we go the whole way, from the file to a tested classifier.
#
# **After this lesson you will be able to**
#
# - read a CSV file, including one of your own, and turn it into inputs and targets,
# - train and regularise a classifier, and explain how dropout works,
# - judge it by its confusion matrix, its precision and its recall,
# - do the same in a few lines with `MLPClassifier`, or with one command.
#
# **You need first:** standardising and the standard error (lesson 32), softmax, one-hot targets and the
# cross-entropy (lesson 35), Adam (lesson 36), and validation sets and weight decay (lesson 12).

# %%
from pathlib import Path

import numpy as np
import pandas as pd
from click import ClickException
from sklearn import metrics
from sklearn.datasets import load_breast_cancer

import neurolab_ro as nl
from neurolab_ro import cli, layers, models, neurons, plots, rules
from neurolab_ro.plots.diagrams.classification_project import dropout_masks, project_steps

nl.course.begin()

# %% [markdown]
# ## The plan

# %%
plots.show(project_steps(), "37_project_steps")

# %% [markdown]
# The diagram shows the steps in their order. We split the rows *before* we calculate anything from them. The
# scaling and the weights are learned from the training rows, the settings are chosen on the validation rows,
# and the test rows wait until the end. If anything about the test rows gets into an earlier step, the test
# can look better than the classifier really is. This mistake is called *leakage*.
#
# ## Step 1: read the file
#
# A *CSV file* (comma-separated values) is a table stored as plain text. Its first line names the columns, and
# every other line is one sample. Any spreadsheet program can save one.
#
# Our data are real. At the University of Wisconsin, cells from 569 breast tumours were photographed under a
# microscope, and 30 numbers were measured from each picture, such as the mean radius of the cell nuclei. Such
# input columns are called *features*, and the name of a row's class is its *label*. scikit-learn comes with
# these data, so the next cell plays the hospital, and writes them to a CSV file. It uses the package
# *pandas*, whose *DataFrame* is a table with named columns. A `Path` names a file or a folder, and `/` joins
# the parts of that name.
#
# This file, and later the results, go into `classification/lesson_37`, inside the folder in which you run the
# lesson. If `tumours.csv` is already there, we leave it as it is, in case you have changed it. Delete it to
# get the original again.

# %%
folder = Path("classification") / "lesson_37"
folder.mkdir(parents=True, exist_ok=True)  # This makes both folders, unless they are already there.
example_file = folder / "tumours.csv"

if not example_file.exists():
    tumours = load_breast_cancer()
    example_table = pd.DataFrame(tumours.data, columns=tumours.feature_names)
    example_table.insert(0, "diagnosis", tumours.target_names[tumours.target])  # The labels come first.
    example_table.to_csv(example_file, index=False)  # We want no column of row numbers.

print(f"The file {example_file} begins like this:")
for line in example_file.read_text(encoding="utf-8").splitlines()[:3]:
    print(line[:70], "...")

# %% [markdown]
# From here on, the lesson knows only the file. **To use a file of your own, change the next cell**, and run
# the lesson again.
#
# 1. Set `CSV_FILE` to its path, such as `Path("C:/data/plants.csv")`. Forward slashes work on every system.
# 2. Set `LABEL_COLUMN` to the name of the column that holds the classes. There may be more than two classes,
#    and each should have at least 20 rows.
# 3. In `IGNORED_COLUMNS`, list the columns that must not be inputs, such as `["patient number"]`. Include any
#    that you would know only after the answer, such as the treatment that was given. The names in this list
#    must have no commas in them.
# 4. If your file has semicolons between its columns and commas in its numbers, as is usual in much of Europe,
#    set `SEPARATOR = ";"` and `DECIMAL_MARK = ","`. Save the file in the encoding UTF-8.
# 5. A *gap* is a value that is missing. `GAP_MARKS` lists the ways in which a file may show one. Add yours,
#    such as `"-999"`, if it is not there.
#
# The printed results and the figures will then be yours, while the text still describes the tumours.

# %%
CSV_FILE = example_file
LABEL_COLUMN = "diagnosis"
IGNORED_COLUMNS = []
SEPARATOR = ","
DECIMAL_MARK = "."
GAP_MARKS = ["", "?", "NA", "N/A", "NaN", "nan"]

table = pd.read_csv(
    CSV_FILE,
    sep=SEPARATOR,
    decimal=DECIMAL_MARK,
    na_values=GAP_MARKS,
    keep_default_na=False,  # Otherwise pandas would also take a label such as "None" for a gap.
    dtype={LABEL_COLUMN: str},  # The labels are read as text, even if they look like numbers.
)

# %% [markdown]
# `pd.read_csv` returns a DataFrame. Its `columns` are the names, and `table["diagnosis"]` is one column. A
# gap becomes the special value `NaN`, "not a number", which `np.isnan` can detect.
#
# A network needs numbers, so the next function keeps the numeric columns as features, and gives each class a
# number. It uses three methods of a DataFrame: `drop` removes the columns that we name, `dropna` removes rows
# or columns that have gaps, and `select_dtypes` keeps the columns of one type. `np.unique` gives the
# different labels in alphabetical order, and with `return_inverse` also the position of each row's label in
# that list.


# %%
def features_and_labels(table, label_column, ignored_columns):
    """Return an array of features, the number of each row's class, and the names of the classes."""
    for name in [label_column, *ignored_columns]:  # The star puts the items of a list into this one.
        if name not in table.columns:
            raise ValueError(f"There is no column '{name}' in {list(table.columns)}. Is SEPARATOR right?")
    labelled = table.dropna(subset=[label_column])  # A row without a label can teach us nothing.
    others = labelled.drop(columns=[label_column, *ignored_columns])
    numeric = others.select_dtypes("number")
    numeric = numeric.dropna(axis="columns", how="all")  # This removes the columns that hold only gaps.
    for name in others.columns:
        if name not in numeric.columns:
            print(f"The column '{name}' is left out, because it holds text or is empty.")
            print("  If it should hold numbers, check DECIMAL_MARK and GAP_MARKS.")
    if numeric.empty:
        raise ValueError("No column of numbers is left to learn from. Check DECIMAL_MARK and GAP_MARKS.")
    classes, labels = np.unique(labelled[label_column].to_numpy(dtype=str), return_inverse=True)
    return numeric.to_numpy(dtype=float), labels, classes


features, labels, classes = features_and_labels(table, LABEL_COLUMN, IGNORED_COLUMNS)
class_sizes = np.bincount(labels)  # This counts how often each of 0, 1, 2, ... occurs.
print(f"\nThere are {len(features)} rows, {features.shape[1]} features and {np.isnan(features).sum()} gaps.")
for name, size in zip(classes, class_sizes, strict=True):
    print(f"The class {name} has {size} rows.")
print(f"Always answering the commonest class would be right for {class_sizes.max() / len(labels):.0%}.")

# %% [markdown]
# Always look at these counts first. Here, a "classifier" that answers "benign" without looking is already
# right for 63% of the rows. That is our first baseline.
#
# ## Step 2: split the rows
#
# We deal the rows out at random into five nearly equal groups, called *folds*. We deal each class by itself,
# so that all the folds have the same mixture of classes. This is called a *stratified* split. Fold 0 is the
# test set, and we put it aside.
#
# One more fold could be the validation set. But with only about 114 rows, it might happen to hold just the
# easy tumours, and mislead us. So each of the other four folds takes its turn as the validation set, while
# the remaining three are the training set, and we average the four results. This is *cross-validation*.
#
# A random split is right only for unrelated rows. If one patient has several rows, keep them in the same set.
# If the rows follow each other in time, split by time, as lesson 15 will explain.
#
# In the code, `np.flatnonzero` gives the positions at which a condition holds, and `&` combines two
# conditions with "and".

# %%
FOLDS = 5
TEST_FOLD = 0
VALIDATION_FOLDS = range(1, FOLDS)


def deal_into_folds(labels, seed):
    """Return the number of each row's fold. Every class is shared equally among the folds."""
    rng = np.random.default_rng(seed)
    folds = np.zeros(len(labels), dtype=int)
    for k in np.unique(labels):
        shuffled_rows = rng.permutation(np.flatnonzero(labels == k))
        folds[shuffled_rows] = np.arange(len(shuffled_rows)) % FOLDS  # These are 0, 1, 2, 3, 4, 0, 1, ...
    return folds


def training_and_validation(folds, validation_fold):
    """Return the row numbers of the training set and of the validation set, for one turn."""
    training = np.flatnonzero((folds != TEST_FOLD) & (folds != validation_fold))
    validation = np.flatnonzero(folds == validation_fold)
    return training, validation


folds = deal_into_folds(labels, seed=0)
print(f"\nThe folds have {np.bincount(folds)} rows.")

# %% [markdown]
# ## Step 3: scale the inputs, and encode the targets
#
# The areas in our file run into the thousands, while the smoothness is about 0.1. Such unequal inputs make
# the narrow valley of lesson 34. So we standardise each feature $x_i$ with its mean $m_i$ and its standard
# deviation $s_i$, both measured on the *training* rows:
#
# $$x_i \leftarrow \frac{x_i - m_i}{s_i}.$$
#
# Every later row gets these same $m_i$ and $s_i$, since the weights were learned for those units. If the
# training areas have $m = 650$ and $s = 350$, a new area of 1,175 becomes $(1175 - 650) / 350 = 1.5$.
#
# Your own file may have gaps. `np.nanmean` and `np.nanstd` skip them, and we then fill each gap with 0, which
# is the training mean in the new units. The targets are one-hot: a 1 for the right class, and 0 elsewhere.


# %%
def standardise(features, training):
    """Return all the rows, scaled by the mean and the standard deviation of the training rows."""
    mean = np.nanmean(features[training], axis=0)
    deviation = np.nanstd(features[training], axis=0)
    deviation[deviation == 0] = 1  # A constant column must not be divided by zero.
    scaled = (features - mean) / deviation
    scaled[np.isnan(scaled)] = 0
    return scaled


d = np.eye(len(classes))[labels]

# %% [markdown]
# ## Step 4: train and regularise
#
# Our network will have about 2,000 weights and only about 340 training rows, so we must expect overfitting.
# You know weight decay from lesson 12. Here is another cure, which is much used in large networks.
#
# ### Dropout
#
# An overfitted network often depends on a delicate balance, in which one neuron corrects the mistakes of
# another. *Dropout* breaks such a balance. For each training sample, it silences some hidden neurons at
# random, each with the probability $p$, so that no neuron can rely on any other being there.

# %%
plots.show(dropout_masks(), "37_dropout")

# %% [markdown]
# The first two pictures show the same network on two training samples. The crossed neurons are silent, and
# they are chosen anew each time. The last picture shows the network in use, when all its neurons work.
#
# This raises a problem. With all the neurons working, the next layer would get a larger net input than it had
# in training. To correct that, we multiply the surviving outputs by a factor $a$ during training. An output
# $y$ then becomes $a y$ with the probability $1 - p$, and 0 with the probability $p$. Its expectation is
# $(1 - p)\, a y$, and we want this to equal $y$. So $a = 1 / (1 - p)$, and dropout in training is
#
# $$\tilde y_j = \begin{cases} y_j / (1 - p) & \text{with the probability } 1 - p, \\
# 0 & \text{with the probability } p. \end{cases}$$
#
# In words, we drop some outputs and enlarge the others, so that each stays the same on average. Outside
# training, dropout does nothing. In the backward pass, each output's gradient is multiplied by the same
# factor as the output was, so a silenced neuron learns nothing from that sample.
#
# **A worked example.** Let $p = 0.2$, and let three neurons give $y = (0.4,\ 1.2,\ 2.0)$. For each we draw a
# random number between 0 and 1, and drop the neuron if its number is below $p$. Suppose that we draw
# $(0.7,\ 0.1,\ 0.5)$. The second neuron is dropped and the others are divided by 0.8, which gives
# $(0.5,\ 0,\ 2.5)$. The library's `layers.Dropout` keeps its formula in a method called `equations`, so we
# can give it the same random numbers, and compare.


# %%
def dropout(y, p, random_numbers):
    """Return the outputs y as the next layer gets them in training."""
    is_kept = random_numbers >= p
    return np.where(is_kept, y / (1 - p), 0)  # This takes y / (1 − p) where is_kept is true, and else 0.


hidden_outputs = np.array([0.4, 1.2, 2.0])
drawn = np.array([0.7, 0.1, 0.5])
our_dropout = dropout(hidden_outputs, 0.2, drawn)
library_dropout = layers.Dropout(0.2).equations(hidden_outputs, drawn, training=True)
print(f"\nOur dropout gives {our_dropout}, and the library's gives {library_dropout}.")

# %% [markdown]
# ### Choosing among the candidates
#
# We train with Adam on the cross-entropy, in mini-batches. `shuffle=True` puts the rows in a new order in
# each epoch, in case the file is sorted. One candidate has no hidden layer. It is the logistic regression of
# lesson 35, with a softmax output, and our second baseline.
#
# We compare the candidates by their cross-entropy on the validation rows, the mean of $-\ln y$ for the output
# $y$ of the right class. With so few rows, it is a finer measure than the accuracy, because it also notices
# how sure each answer was. In each turn of the cross-validation, we scale the inputs anew, since the training
# rows have changed.

# %%
HIDDEN = 64
EPOCHS = 100
SMALLEST_PROBABILITY = 1e-15  # This replaces any smaller probability, because 0 has no logarithm.
CANDIDATES = {
    "no regularisation": {"hidden": HIDDEN, "p": 0, "decay": 0},
    "dropout": {"hidden": HIDDEN, "p": 0.5, "decay": 0},
    "weight decay": {"hidden": HIDDEN, "p": 0, "decay": 0.01},
    "dropout and weight decay": {"hidden": HIDDEN, "p": 0.5, "decay": 0.01},
    "logistic regression": {"hidden": 0, "p": 0, "decay": 0.01},
}


def train_classifier(x, d, settings, seed):
    """Return a network with the settings of one candidate, trained on all the rows of x and d."""
    stack = []
    if settings["hidden"] > 0:
        stack.append(layers.Dense(settings["hidden"], neurons.relu))
        stack.append(layers.Dropout(settings["p"]))
    stack.append(layers.Dense(d.shape[1]))
    stack.append(layers.Softmax())
    net = nl.Network(x.shape[1], stack, random_state=seed)
    rule = rules.Adam(rate=0.003, batch_size=32, loss="cross_entropy", weight_decay=settings["decay"])
    nl.train(net, rule, x, d, epochs=EPOCHS, shuffle=True, random_state=seed)
    return net


def cross_entropy(net, x, d):
    """Return the mean of −ln y, where y is the probability that the network gives to the right class."""
    right_probabilities = np.sum(net(x) * d, axis=1)  # The one-hot d keeps one output of each row.
    right_probabilities = np.maximum(right_probabilities, SMALLEST_PROBABILITY)  # The larger of the two
    return np.mean(-np.log(right_probabilities))


def cross_validate(settings):
    """Return a candidate's cross-entropy in training and in validation, each as the mean of all turns."""
    training_losses = []
    validation_losses = []
    for fold in VALIDATION_FOLDS:
        training, validation = training_and_validation(folds, fold)
        x = standardise(features, training)
        net = train_classifier(x[training], d[training], settings, seed=fold)
        training_losses.append(cross_entropy(net, x[training], d[training]))
        validation_losses.append(cross_entropy(net, x[validation], d[validation]))
    return np.mean(training_losses), np.mean(validation_losses)


training_loss = {}
validation_loss = {}
print(f"\nThese are the mean cross-entropies of {len(VALIDATION_FOLDS)} turns.")
for name, settings in CANDIDATES.items():
    training_loss[name], validation_loss[name] = cross_validate(settings)
    print(f"{name:>25}: training {training_loss[name]:.3f}, validation {validation_loss[name]:.3f}")

winner = min(validation_loss, key=validation_loss.get)  # This is the name that has the smallest value.
print(f"The validation rows choose: {winner}.")

# %% [markdown]
# Without regularisation, the training loss is almost zero and the validation loss is the highest of all,
# which is overfitting. Dropout alone helps a little here, and weight decay helps much more. The three
# candidates with weight decay are so close that another split could change the winner. One of them is plain
# logistic regression, so the hidden layer adds little on these data. That is common with small tables, and
# only a baseline can tell you so.
#
# ## Step 5: test
#
# The accuracy treats all mistakes alike, but a missed cancer is far worse than a false alarm. So we count
# each kind of mistake by itself. In the *confusion matrix* $C$, the element $C_{ik}$ is the number of samples
# whose true class is $i$ and whose predicted class is $k$. The right answers lie on its diagonal.
#
# About each class $k$ we can ask two questions. Of the samples that really belong to it, what share did we
# find? That is its *recall*. Of the samples that we put into it, what share really belongs there? That is its
# *precision*. The first group is row $k$ of the matrix, and the second is column $k$, so
#
# $$\text{recall}_k = \frac{C_{kk}}{\sum_j C_{kj}}, \qquad
# \text{precision}_k = \frac{C_{kk}}{\sum_i C_{ik}}.$$
#
# **A worked example.** Suppose that some classifier gives these counts on 100 tumours.
#
# | | predicted benign | predicted malignant |
# |---|---|---|
# | **truly benign** | 72 | 8 |
# | **truly malignant** | 4 | 16 |
#
# Its accuracy is $(72 + 16) / 100 = 0.88$. It finds 16 of the 20 cancers, so the recall of "malignant" is
# 0.80. It raises 24 alarms, of which 16 are right, so the precision is 0.67. The class that we look for is
# often called *positive*. The 8 false alarms are then *false positives*, and the 4 missed cancers are *false
# negatives*.


# %%
def confusion_matrix(true, predicted, class_count):
    """Return the counts of samples, with a row for each true class and a column for each predicted one."""
    counts = np.zeros((class_count, class_count), dtype=int)
    for i, k in zip(true, predicted, strict=True):
        counts[i, k] += 1
    return counts


def precision_and_recall(counts):
    """Return the precision and the recall of every class. A share of no samples is given as 0."""
    right = np.diag(counts)  # These are the numbers on the diagonal.
    predicted_sizes = counts.sum(axis=0)
    true_sizes = counts.sum(axis=1)
    return right / np.maximum(predicted_sizes, 1), right / np.maximum(true_sizes, 1)


# %% [markdown]
# The choice is made, so the validation rows are free, and we train the winner again on all four folds. Then
# we open the test rows. We train from five seeds, and report the network whose accuracy is the median, so
# that the result does not rest on a lucky seed. We also compare our counting with scikit-learn's.

# %%
SEEDS = range(5)
known = np.flatnonzero(folds != TEST_FOLD)
test = np.flatnonzero(folds == TEST_FOLD)
x = standardise(features, known)

predictions = []
for seed in SEEDS:
    net = train_classifier(x[known], d[known], CANDIDATES[winner], seed)
    predictions.append(net(x[test]).argmax(axis=1))
worst_first = np.argsort([np.mean(answers == labels[test]) for answers in predictions])
predicted = predictions[worst_first[len(worst_first) // 2]]

counts = confusion_matrix(labels[test], predicted, len(classes))
precision, recall = precision_and_recall(counts)
accuracy = np.diag(counts).sum() / len(test)
standard_error = np.sqrt(accuracy * (1 - accuracy) / len(test))

print(f"\nThe test accuracy is {accuracy:.1%}, with a standard error of {standard_error:.1%}.")
for k, name in enumerate(classes):
    print(f"The class {name} has a precision of {precision[k]:.1%} and a recall of {recall[k]:.1%}.")
is_same = np.array_equal(counts, metrics.confusion_matrix(labels[test], predicted))
print(f"Our confusion matrix equals scikit-learn's: {is_same}.")
plots.show(plots.confusion_matrix(classes[labels[test]], classes[predicted]), "37_confusion_matrix")

# %% [markdown]
# The figure has a row for each true class and a column for each predicted one. Its last column holds the
# recalls, its last row the precisions, and its corner the accuracy. Almost all the counts lie on the
# diagonal. Look at the row "malignant" and the column "benign": that cell counts the cancers that we have
# missed.
#
# Do not take the last digit seriously. The accuracy $A$ is the mean of $n$ numbers that are 1 for a right
# answer and 0 for a wrong one. Their variance is $A (1 - A)$, as lesson 32 showed, so the standard error of
# their mean is $\sqrt{A (1 - A) / n}$. With our 115 test rows, one more mistake would cost almost a
# percentage point. Exercise 37.7 shows that this fold is one of the easier ones, and that 98% is more
# typical. And a test on one hospital's pictures says little about another's, so this is an exercise and not a
# medical tool.
#
# ## A failure: a rare class
#
# In many real files, the class that matters is rare. To see what that does, we keep only five training rows
# of the smallest class, and train again. We study the result by cross-validation, and leave the test rows
# alone.
#
# So far we have answered with the most probable class. With two classes, that means raising the alarm when
# the probability $y$ of the positive class is above 0.5. But we are free to choose another *threshold*.
# Suppose that a false alarm costs 1, and that a missed cancer costs $K$. An alarm is wrong with the
# probability $1 - y$, so its expected cost is $1 - y$. The expected cost of silence is $K y$. The alarm is
# the better choice when $K y > 1 - y$, that is, when
#
# $$y > \frac{1}{1 + K}.$$
#
# In words, the more a miss costs, the less sure we need to be. The threshold 0.5 is right only for $K = 1$.
# For $K = 19$, it should be 0.05.

# %%
THRESHOLDS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 0.8]
positive = class_sizes.argmin()  # We look for the smallest class.


def scores_by_threshold(rare_rows):
    """Train with this many positive rows, and return the mean precision and recall at each threshold."""
    precisions = np.zeros((len(VALIDATION_FOLDS), len(THRESHOLDS)))
    recalls = np.zeros((len(VALIDATION_FOLDS), len(THRESHOLDS)))
    for row, fold in enumerate(VALIDATION_FOLDS):
        training, validation = training_and_validation(folds, fold)
        positive_rows = training[labels[training] == positive]
        other_rows = training[labels[training] != positive]
        kept_rows = np.random.default_rng(fold).permutation(positive_rows)[:rare_rows]
        rows = np.concatenate([other_rows, kept_rows])
        x = standardise(features, rows)
        net = train_classifier(x[rows], d[rows], CANDIDATES[winner], seed=fold)
        truth = (labels[validation] == positive).astype(int)  # True becomes the class 1, and False 0.
        y = net(x[validation])[:, positive]
        for column, threshold in enumerate(THRESHOLDS):
            alarms = (y > threshold).astype(int)
            precision, recall = precision_and_recall(confusion_matrix(truth, alarms, 2))
            precisions[row, column] = precision[1]
            recalls[row, column] = recall[1]
    return precisions.mean(axis=0), recalls.mean(axis=0)


def draw_thresholds(rare_rows):
    """Return a figure of the positive class's precision and recall against the threshold."""
    precisions, recalls = scores_by_threshold(rare_rows)
    figure, ax = plots.panels()
    ax.semilogx(THRESHOLDS, precisions, "o-", label="precision")
    ax.semilogx(THRESHOLDS, recalls, "o-", label="recall")
    ax.set_xticks(THRESHOLDS, labels=THRESHOLDS)
    ax.set(xlabel="threshold", ylabel="mean on the validation rows", ylim=(0, 1.05))
    ax.set_title(f"The class {classes[positive]}, learned from {rare_rows} rows")
    ax.legend()
    return figure


plots.slider(draw_thresholds, "37_thresholds", rare_rows=[2, 5, 10, 30, 100], start=5)

# %% [markdown]
# `semilogx` has made the horizontal axis logarithmic. Start at the threshold 0.5. The precision is perfect,
# so every alarm is right, but the recall shows that the network misses nearly half of the cancers. It has
# learned that "malignant" is hardly ever the answer. Now move to the left. At 0.05, it finds more than four
# cancers in five, and we pay for that with some false alarms. At still lower thresholds, the recall goes on
# rising and the precision goes on falling.
#
# The slider sets the number of malignant training rows. Watch the recall at the threshold 0.5. It is below
# 0.2 with 2 rows, and above 0.9 with 100.
#
# These precisions are too good, because we have made the cancers rare only among the training rows. At 0.05,
# about one benign tumour in twenty raises an alarm. If only 2 tumours in 100 were malignant, there would be
# about five false alarms for at most two right ones. Precision depends on how common the class is, and recall
# does not.
#
# Never report the accuracy alone, either. If only 2 tumours in 100 are malignant, a classifier that finds
# none of them is 98% accurate. The cures are to collect more rows of the rare class, and to lower the
# threshold. Our formula assumes that $y$ is a true probability, which a network only estimates, so check the
# threshold on the validation rows, as we have done here.
#
# ## The short ways
#
# Now that you know each step, you may let the library take them. `models.MLPClassifier` is a *multilayer
# perceptron*, the usual name for a network of dense layers. It is an *estimator*: an object with the methods
# `fit` and `predict`, as in lesson 4. It takes labels as text, standardises the inputs, makes the one-hot
# targets, and trains with Adam and a little weight decay. `hidden` lists the sizes of its hidden layers, and
# may hold other layers too. Its `score` is the accuracy, and `predict_proba` gives the probability of each
# class, in the order of `classes_`. You must still split the rows and fill any gaps yourself, so we give it
# our `x`.

# %%
text_labels = classes[labels]
model = models.MLPClassifier(hidden=[HIDDEN, layers.Dropout(0.5)], epochs=EPOCHS)
model.fit(x[known], text_labels[known])
estimator_accuracy = model.score(x[test], text_labels[test])
print(f"\nThe estimator has a test accuracy of {estimator_accuracy:.1%}.")
print(f"For the first test row, it gives the classes {model.classes_}")
print(f"the probabilities {model.predict_proba(x[test])[0].round(3)}.")

# %% [markdown]
# The shortest way needs no Python at all. In a terminal, in the folder in which you ran the lesson, type
#
# ```
# neurolab-ro classify classification/lesson_37/tumours.csv --column diagnosis
# ```
#
# The command reads the file, makes its own stratified split, fills the gaps, scales, and trains with early
# stopping. It also uses the columns of words that we left out, such as a blood group, by giving each word a
# one-hot input of its own. The next cell runs the same command from Python, with the words of the command
# line in a list. `--ignore` leaves columns out, `--missing` names a mark for a gap, and `--out` names the
# folder for the results. We give each CSV file a folder of its own, named after it. `nl.load` then reads the
# saved model, and we try it on `table.head(3)`, the first three rows.

# %%
results = folder / f"{Path(CSV_FILE).stem}_results"  # The stem of tumours.csv is "tumours".
arguments = ["classify", str(CSV_FILE), "--column", LABEL_COLUMN, "--out", str(results)]
arguments += ["--ignore", ",".join(IGNORED_COLUMNS)]
for mark in GAP_MARKS:
    arguments += ["--missing", mark]

print()
try:
    cli.main(arguments, standalone_mode=False)  # With this setting, Python goes on after the command.
    saved_model = nl.load(results / "model.npz")
    first_answers = saved_model.predict(table.head(3))
    print(f"For the first three rows of the table, the saved model answers {first_answers}.")
except (ClickException, nl.InputError) as error:  # If the command or the model refuses, we print why.
    print(error)

# %% [markdown]
# The command has other test rows than ours, so its accuracy differs a little. Open its `report.html` in a
# browser, and you will find the confusion matrices, the precisions and the recalls. `predictions.csv` has the
# answer for each row. `model.npz` holds the network together with its scaling, so that it can classify new
# rows just as they stand in a table. The next run replaces these three files, but only if they are still as
# the command wrote them. If you have changed one, the command says so, and writes nothing.
#
# ## Summary
#
# - Read the file, count the classes, and split the rows before you calculate anything else from them.
# - Scale every row with the mean and the standard deviation of the training rows.
# - Dropout silences neurons at random in training, and divides the other outputs by $1 - p$.
# - Choose among the candidates, including a simple baseline, by cross-validation. Test at the end.
# - Recall is the share of a class that was found, and precision is the share of an answer that was right. A
#   lower threshold gains recall, and usually loses precision.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **37.1**, by hand. A confusion matrix of three classes has the rows $(30, 8, 2)$, $(3, 12, 5)$ and
#   $(1, 10, 29)$. Give the accuracy, and then the precision and the recall of the second class, as numbers
#   between 0 and 1.
# - **37.2**, in code. `scale_new_rows(training_x, new_x)` should return the table `new_x`, standardised as a
#   network that was trained on `training_x` needs it. There are no gaps and no constant training columns.
# - **37.3**, by hand. Four hidden neurons give $(0.6,\ 1.5,\ 0.9,\ 0.3)$. They pass through dropout with
#   $p = 0.25$ to a neuron that has the weights $(1, -2,\ 0.5,\ 2)$ and the bias 0.1. Give its net input in
#   training, when only the second hidden neuron is dropped, and then its net input in use.
# - **37.4**, in code. `train_with_dropout(w, x, d, is_kept, p, rate)` should train a linear neuron without a
#   bias by the delta rule, with dropout on its inputs. It makes one step for each row of `x`, in order, and
#   returns the new `w`. The table `is_kept` has the shape of `x`, with 1 for a kept input and 0 for a dropped
#   one.


# %%
def scale_new_rows(training_x, new_x):
    raise NotImplementedError


def train_with_dropout(w, x, d, is_kept, p, rate):
    raise NotImplementedError


print()
nl.course.check("37.1", ...)
nl.course.check("37.2", scale_new_rows)
nl.course.check("37.3", ...)
nl.course.check("37.4", train_with_dropout)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **37.5**. Carry out the project on a file of your own. If you have none, make one from scikit-learn's
#   `load_wine`, in the way that we made `tumours.csv`, but under another name. It has chemical measurements
#   of wines from three varieties of grape. Which classes are confused, and how large is the standard error?
# - **37.6**. Copy `cross_validate`, and leave out the scaling, so that `x` is simply `features`. How does the
#   validation loss of the candidate "weight decay" change, and why?
# - **37.7**. For ten seeds of `deal_into_folds`, scale the rows, train the candidate "weight decay" on folds
#   1 to 4, and test it on fold 0. How far apart are the best and the worst test accuracy? What is wrong with
#   reporting the best?
#
# ## Sources
#
# - Srivastava, Hinton, Krizhevsky, Sutskever and Salakhutdinov (2014), *Dropout: a simple way to prevent
#   neural networks from overfitting*.
# - The tumours are from Street, Wolberg and Mangasarian (1993), *Nuclear feature extraction for breast tumor
#   diagnosis*.
