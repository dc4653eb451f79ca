# %% [markdown]
# # 19. Trading on a forecast
#
# A network forecasts tomorrow's highest price of a share, and is usually wrong by only about one per cent.
# Would you let it trade with your money? To answer, we must turn its forecasts into decisions, and count what
# those decisions earn. We must then find out whether the result is more than luck.
#
# **After this lesson you will be able to**
#
# - join Kohonen maps and a multilayer perceptron into one forecaster,
# - turn forecasts into trades in several shares, and compute the gain after costs,
# - judge a trading method against simple rivals and against chance.
#
# **You need first:** Kohonen's map (lesson 7), windows and leakage (lesson 15), random walks (lesson 42), and
# covariance and confidence intervals (lesson 32).

# %%
import numpy as np
import pandas as pd
from matplotlib.cbook import get_sample_data

import neurolab_ro as nl
from neurolab_ro import forecast, models, plots, series
from neurolab_ro.plots.diagrams.stocks import maps_and_perceptron

nl.course.begin()

# %% [markdown]
# ## Shares and their prices
#
# A *share*, or *stock*, is a small part of a company, which is bought and sold on a stock exchange. Each
# trading day is summed up by four prices: the *open* is the first price of the day, the *high* and the *low*
# are the extremes, and the *close* is the last. Prices wander like a random walk, so we do not give them to a
# network as they are. We measure each from the close of the day before, and call the result a *move*:
#
# $$\text{move} = \frac{\text{a price of day } t}{\text{the close of day } t - 1} - 1 .$$
#
# Suppose that a share closed at 50 yesterday, and that today's open, high, low and close are 50.5, 52, 49 and
# 51. Its four moves are then $+1\%$, $+4\%$, $-2\%$ and $+2\%$. The move of the close is the day's *return*
# $r_t$, which is what an owner of the share has earned. We will call the move of the high the day's *rise*.
#
# ## The idea: a map for each day
#
# Our design comes from a study in a set of Polish slides by Tomasz Karczyński. It concerns four companies on
# the Warsaw stock exchange: PKO BP, PKN Orlen, KGHM and Lotos. The days from May 2005 to the end of 2008 are
# its past data, and it buys and sells during 2009. In the slides, the data of each recent day go into a
# Kohonen network of their own. These feed a multilayer perceptron (MLP), whose output is the next day's high.
#
# The slides do not say which data of a day are used, what the maps pass on, how large the networks are, or
# how a forecast becomes a decision. So all the details below are our own choices.

# %%
plots.show(maps_and_perceptron(), "19_maps_and_perceptron")

# %% [markdown]
# Read the diagram from the bottom. Each trading day in the input window has a Kohonen map of its own. As in
# lesson 7, the map's *winner* is the neuron whose weights are nearest to the input, and neighbouring neurons
# win on similar inputs. So the winner's place on the map, which is two numbers, is a short *code* for the
# kind of day, such as "opened low and recovered". The MLP reads the codes of all the days, and forecasts the
# next day's rise. The maps learn first, without targets, and the MLP learns after them. On each day, the
# forecast becomes a signal either to own the share or to keep the money in cash.
#
# We use five days, and maps of 6 by 6 neurons that read the four moves. The MLP has ten inputs and four
# hidden neurons, and its target is the next rise. Each share has its own networks.
#
# Should we buy whenever the forecast rise is positive? On most days, even on bad ones, the high is above the
# previous close. So the forecast is nearly always positive, and we would hardly ever sell. We therefore own
# the share only if the forecast rise is *larger than usual*, which means larger than the mean rise of the
# training days.
#
# ## From decisions to gains
#
# The *position* $p_{t,i}$ is the fraction of our money that is in share $i$ during day $t$. We choose it at
# the close of day $t - 1$, and assume that we can still trade at that price. The positions together are our
# *portfolio*, and the rest of the money is cash, which earns nothing. With $m$ shares, we give each an equal
# part, so that a position is either $1/m$ or 0. Each part earns the return of its share, so the portfolio has
# the return
#
# $$R_t = \sum_i p_{t,i}\, r_{t,i} .$$
#
# Trading is not free. Each purchase and each sale costs a fraction $c$ of its value, in fees. To see how much
# we must trade, notice that positions drift by themselves. During the day, the money in share $i$ grows by
# the factor $1 + r_{t,i}$, and all our money by $1 + R_t$. By the evening, the position has become
#
# $$q_{t,i} = p_{t,i}\, \frac{1 + r_{t,i}}{1 + R_t} .$$
#
# We must buy or sell the difference between the position that we want and the one that we have. The sum of
# these differences is the *turnover*, and the day's *gain* is
#
# $$g_t = R_t - c \sum_i \lvert p_{t,i} - q_{t-1,i} \rvert .$$
#
# In words, we earn the portfolio's return, and pay for everything that we moved. We begin with cash only, so
# $q_{0,i} = 0$, and on the last evening we pay to sell everything. With a single share and a position of 0 or
# 1, nothing drifts, and we simply pay $c$ for each purchase and each sale. We call the plain sum of the daily
# gains the *total*. It is simple, but only close to the true change of our money: a gain of 10% and then a
# loss of 10% have the total 0, yet they leave $1.1 \cdot 0.9 = 0.99$ of the money.
#
# Gains vary a great deal from day to day. If $n$ of them have the standard deviation $s$, and are roughly
# independent, lesson 32 gives the 95% confidence interval of the mean gain:
#
# $$\bar g \pm 1.96\, \frac{s}{\sqrt n} .$$
#
# Here $\bar g$ is the mean of the gains, and $s$ is computed with the divisor $n - 1$, which is `ddof=1` in
# NumPy. The part after the $\pm$ is the *half-width*. To compare two methods, we apply this formula to the
# daily *differences* of their gains. If that interval contains 0, luck could explain the lead.
#
# ## A worked example
#
# We trade two shares for two days, at a cost of $c = 0.005$.
#
# | day | positions $p$ | returns $r$ | portfolio's return $R$ |
# |---|---|---|---|
# | 1 | 0.5 and 0.3 | $0.10$ and $-0.05$ | $0.05 - 0.015 = 0.035$ |
# | 2 | 0.2 and 0.6 | $-0.04$ and $0.05$ | $-0.008 + 0.03 = 0.022$ |
#
# For the first day we buy $0.5 + 0.3 = 0.8$, so $g_1 = 0.035 - 0.005 \cdot 0.8 = 0.031$. By its evening, the
# positions have drifted to $0.5 \cdot 1.10 / 1.035 = 0.531$ and $0.3 \cdot 0.95 / 1.035 = 0.275$. To reach
# 0.2 and 0.6, we sell 0.331 and buy 0.325, which is a turnover of 0.656. On the second evening we sell
# $(0.2 \cdot 0.96 + 0.6 \cdot 1.05) / 1.022 = 0.804$. Hence
# $g_2 = 0.022 - 0.005 \cdot (0.656 + 0.804) = 0.0147$. The total is 4.57%, where it would have been 5.7%
# without costs.
#
# ## From scratch
#
# First comes the bookkeeping. Both tables have a row for each day and a column for each share.


# %%
def daily_gains(positions, returns, cost):
    """Return each day's gain after costs, as a fraction of the money."""
    held = np.zeros(positions.shape[1])
    gains = []
    for p, r in zip(positions, returns, strict=True):
        turnover = np.sum(np.abs(p - held))
        portfolio_return = p @ r
        gains.append(portfolio_return - cost * turnover)
        held = p * (1 + r) / (1 + portfolio_return)
    gains[-1] -= cost * np.sum(held)  # On the last evening, we sell everything.
    return np.array(gains)


small_positions = np.array([[0.5, 0.3], [0.2, 0.6]])
small_returns = np.array([[0.10, -0.05], [-0.04, 0.05]])
small_gains = daily_gains(small_positions, small_returns, cost=0.005)
print(f"The gains of the worked example are {small_gains.round(4)}.")

# %% [markdown]
# Next comes the forecaster. The prices of a share are a `DataFrame`, with a row for each date. In the table
# `moves.shift(lag)`, each date has the moves of `lag` trading days earlier, which are the input of one map.
# The method `div` with `axis=0` divides each row of a table by its own number.
#
# A fitted `models.SOM` gives the number of each row's winner with `predict`, and its table `positions_` holds
# the place of each neuron on the map. `np.hstack` puts the codes side by side. `models.MLPRegressor` is an
# MLP with tanh hidden neurons and a linear output. It scales its data, and learns by the Bayesian
# regularisation of lesson 12. As its `random_state`, each model gets the same generator, and draws its own
# numbers from it. The maps, the MLP and the usual rise all learn only from the days before `start`.

# %%
WINDOW = 5  # days, and so maps
MAP_SHAPE = (6, 6)
MAP_EPOCHS = 10
HIDDEN = 4


def moves_of(prices):
    """Return the four moves of each day but the first."""
    previous_close = prices["close"].shift(1)
    return prices.div(previous_close, axis=0).dropna() - 1


def forecast_rises(prices, start, rng):
    """Return the forecast rise of each day from `start` on, and the usual rise before it."""
    moves = moves_of(prices)
    rises = moves["high"].iloc[WINDOW:]  # The first days have no full window.
    is_training = rises.index < start
    is_trading = rises.index >= start

    codes = []
    for lag in range(1, WINDOW + 1):
        earlier_day = moves.shift(lag).iloc[WINDOW:].to_numpy()
        day_map = models.SOM(MAP_SHAPE, epochs=MAP_EPOCHS, random_state=rng)
        day_map.fit(earlier_day[is_training])
        winners = day_map.predict(earlier_day)
        codes.append(day_map.positions_[winners])
    x = np.hstack(codes)

    mlp = models.MLPRegressor(HIDDEN, random_state=rng)
    mlp.fit(x[is_training], rises[is_training])
    return mlp.predict(x[is_trading]), rises[is_training].mean()


def network_positions(shares, start, seed):
    """Return the positions in a dictionary of shares, with a row for each day from `start` on."""
    rng = np.random.default_rng(seed)
    columns = []
    for prices in shares.values():
        predicted, usual = forecast_rises(prices, start, rng)
        columns.append(np.where(predicted > usual, 1 / len(shares), 0.0))
    return np.column_stack(columns)


def returns_of(shares, start):
    """Return the returns of a dictionary of shares, with a row for each day from `start` on."""
    return np.column_stack([moves_of(prices)["close"].loc[start:] for prices in shares.values()])


# %% [markdown]
# ## An experiment: one real share
#
# The package matplotlib comes with the daily prices of Google's shares from August 2004 to October 2008. We
# learn until the middle of 2007, and trade on the remaining 326 days, which include the start of a financial
# crisis. A trade costs 0.2%. We compare the forecasts with a baseline that always forecasts the usual rise,
# and the gains with *buy and hold*, which buys on the first day and sells on the last. In the code, a
# `pd.Timestamp` is a date, and `set_index` makes the column of dates the index of the table. `np.ones_like`
# gives an array of ones in the shape of another, which here means owning the share on every day.

# %%
PRICE_NAMES = ["open", "high", "low", "close"]
GOOGLE_START = pd.Timestamp("2007-07-01")
COST = 0.002
PER_CENT = 100
SEEDS = range(10)

with get_sample_data("goog.npz") as sample:
    google_prices = pd.DataFrame(sample["price_data"]).set_index("date")[PRICE_NAMES]
google = {"Google": google_prices}
google_returns = returns_of(google, GOOGLE_START)
true_rises = moves_of(google_prices)["high"].loc[GOOGLE_START:]

network_errors = []
gains_by_seed = []
free_totals = []
for seed in SEEDS:
    predicted, usual = forecast_rises(google_prices, GOOGLE_START, np.random.default_rng(seed))
    network_errors.append(series.mae(true_rises.to_numpy(), predicted))
    positions = np.column_stack([np.where(predicted > usual, 1.0, 0.0)])  # a table of one column
    gains_by_seed.append(daily_gains(positions, google_returns, COST))
    free_totals.append(np.sum(daily_gains(positions, google_returns, cost=0)))
google_totals = np.sum(gains_by_seed, axis=1)
baseline_error = np.mean(np.abs(true_rises - usual))
holding_gains = daily_gains(np.ones_like(google_returns), google_returns, COST)

print(f"\nThese are medians of {len(SEEDS)} networks.")
print(f"The MAE of the forecast rise is {np.median(network_errors):.2%}.")
print(f"That of always forecasting the usual rise, {usual:.2%}, is {baseline_error:.2%}.")
print(f"The total is {np.median(free_totals):.0%} before costs and {np.median(google_totals):.0%} after.")
print(f"Buying and holding gives {np.sum(holding_gains):.0%}.")

figure, ax = plots.panels()
running_totals = PER_CENT * np.cumsum(gains_by_seed, axis=1)
lines = ax.plot(true_rises.index, running_totals.T, color="C0", linewidth=0.7)  # a line for each column
lines[0].set_label("networks, one for each seed")
ax.plot(true_rises.index, PER_CENT * np.cumsum(holding_gains), color="black", label="buy and hold")
ax.set(ylabel="total so far, %")
ax.tick_params(axis="x", labelrotation=30)
ax.legend()
plots.show(figure, "19_google")

# %% [markdown]
# The forecast high is wrong by about 1.3% of the price, which sounds good. But the baseline does just as
# well. Tomorrow's high is easy to forecast only because it is always near today's close. Lesson 15 showed the
# same trap: a forecast that only repeats the last value of a random walk looks accurate.
#
# In the figure, each thin line adds up the gains of one network, and the black line those of buying and
# holding. The jump in April 2008 is a single day on which the price rose by 20%. The networks differ only in
# their seed, yet their totals lie dozens of percentage points apart. They trade on about two days in five,
# and the fees take over twenty points from the median total. After these costs, a typical network ends near
# the black line, and we have gained nothing.
#
# ## Several shares and six rivals
#
# With several shares, a method must also choose among them. The study's table of results sets its network
# beside six other rows, which it names but does not define. The library has a rival for each name, with a
# definition of its own.
#
# - **Market** keeps an equal part of the money in every share, all the time.
# - **Average** trades by our rule, but without a network. It forecasts the high as the mean of the last five
#   highs, and computes the rise from that.
# - **Bootstrap** asks how sure we can be that a share has been gaining. It draws 20 of the last 20 returns at
#   random *with replacement*, so that a day can be drawn more than once, and adds them up. It repeats this
#   200 times, and owns the share if more than 60% of the sums are positive. Such redrawing of the data is
#   called the *bootstrap*.
# - **Markowitz** keeps the fixed portfolio that had the best ratio of mean return to risk on the training
#   days. We derive this ratio below.
# - **Best** and **worst** put all the money into the share that will do best, or worst, on each day. They
#   know the future, so nobody can follow them. They show how much the choice of share could matter.
#
# Let the vector $\mu$ hold the mean returns of the shares, and let $C$ be their covariance matrix. A fixed
# portfolio $p$ then has the mean return $p^\top \mu$. For two shares, the rule of lesson 32 for the variance
# of a sum gives its return the variance $p_1^2\, C_{11} + p_2^2\, C_{22} + 2\, p_1 p_2\, C_{12}$. For more
# shares, there is again a term for each pair, and the variance is
# $\sum_i \sum_j p_i\, p_j\, C_{ij} = p^\top C p$. The root of this measures the risk. So the Markowitz method
# seeks the positions, none negative and adding up to 1, that give the largest
#
# $$\frac{p^\top \mu}{\sqrt{p^\top C p}} .$$
#
# This is called the *Sharpe ratio*. Mixing shares helps it, because their separate ups and downs partly
# cancel, while their means do not.
#
# Here are three columns of the study's table, rounded and sorted. The names are translated, with our reading
# of them in brackets. The slides mention no costs. They call the last column "confidence" without explaining
# it, but its numbers agree with our formula for the half-width, with $n$ near 250. We know the slides only as
# extracted text, in which the names of four rows stand apart from their numbers, and we have matched them in
# order.
#
# | row | total | mean daily gain | confidence |
# |---|---|---|---|
# | maximum (best) | 598% | 2.37% | 0.41% |
# | bootstrap | 140% | 0.56% | 0.26% |
# | network | 107% | 0.43% | 0.21% |
# | actual (market) | 80% | 0.32% | 0.33% |
# | average | 62% | 0.24% | 0.24% |
# | Markowitz | 36% | 0.14% | 0.36% |
# | minimum (worst) | −425% | −1.69% | 0.34% |
#
# A total of 107% sounds impressive. But if "actual" means simply owning the shares, then 80% needed no
# forecast at all, and the bootstrap did better than the network. The network leads "actual" by 0.11% a day.
# To judge that lead we would need the daily differences, which the slides do not give. So this table cannot
# tell us whether the network had skill.
#
# ## An experiment: four simulated shares
#
# The Warsaw prices do not come with the library, so we *simulate* four shares. This has an advantage: we know
# whether there is anything to forecast. Each return follows an autoregression (lesson 15),
#
# $$r_t = \mu + a\,(r_{t-1} - \mu) + \varepsilon_t ,$$
#
# where $\mu$ is now one small mean return, $\varepsilon_t$ (epsilon) is white noise, and we call $a$ the
# *memory*. With $a = 0$, yesterday says nothing about today. With $a = 0.3$, a good day tends to follow a
# good day, far more than in the shares of large real companies. Half the variance of the noise
# $\varepsilon_t$ is common to all the shares, as news about the whole economy would be. We divide each day
# into eight steps, so that it has a high and a low. `np.cumprod` gives a running product, and
# `pd.bdate_range` gives dates without the weekends.

# %%
SHARE_NAMES = ["A", "B", "C", "D"]
DATES = pd.bdate_range("2001-01-01", periods=750)
START = DATES[500]  # We learn for about two years, and trade for one.
STEPS = 8  # in a day
STEP_NOISE = 0.005  # With two such noises in each step, a day's return has a deviation of 2%.
MEAN_RETURN = 0.0005
FIRST_PRICE = 100.0


def simulate_share(memory, noise):
    """Return simulated prices, from noise that has a row for each day and a column for each step."""
    close = FIRST_PRICE
    last_return = MEAN_RETURN
    rows = []
    for day_noise in noise:
        expected_return = MEAN_RETURN + memory * (last_return - MEAN_RETURN)
        path = close * np.cumprod(1 + expected_return / STEPS + day_noise)
        rows.append([path[0], path.max(), path.min(), path[-1]])
        last_return = path[-1] / close - 1
        close = path[-1]
    return pd.DataFrame(rows, index=DATES, columns=PRICE_NAMES)


def simulate_market(memory, seed):
    """Return a dictionary of simulated shares, which have a part of their noise in common."""
    rng = np.random.default_rng(seed)
    common_noise = rng.normal(scale=STEP_NOISE, size=(len(DATES), STEPS))
    shares = {}
    for name in SHARE_NAMES:
        own_noise = rng.normal(scale=STEP_NOISE, size=(len(DATES), STEPS))
        shares[name] = simulate_share(memory, common_noise + own_noise)
    return shares


# %% [markdown]
# The library's `forecast.stock_study` trades with all the rivals. Its result has the `positions` of each
# method, and a table `returns` of their daily gains after costs. It has a method called "network" too, which
# differs from ours in that all the days of the window share one map. We first check our bookkeeping on that
# method's positions. To study real shares, pass a dictionary of your own tables of prices.

# %%
example_shares = simulate_market(memory=0, seed=0)
example_study = forecast.stock_study(example_shares, START, cost=COST)
library_positions = example_study.positions["network"].to_numpy()
our_gains = daily_gains(library_positions, returns_of(example_shares, START), COST)
largest_difference = np.max(np.abs(our_gains - example_study.returns["network"]))
print(f"\nOur daily gains differ from the library's by at most {largest_difference:.1g}.")

# %% [markdown]
# Now we run all the methods on five simulated markets without memory, and on five with it. Some markets rise
# more than others by chance, so we measure each method's *lead*, which is its total minus the market's. In
# the table of gains, we `rename` the library's network to "one map", and add ours as "five maps".

# %%
MARKETS = range(5)
MEMORY = 0.3


def compare_methods(memory):
    """Return the lead of each method in percentage points, with a row for each simulated market."""
    rows = []
    for seed in MARKETS:
        shares = simulate_market(memory, seed)
        study = forecast.stock_study(shares, START, cost=COST, random_state=seed)
        gains = study.returns.rename(columns={"network": "one map"})
        positions = network_positions(shares, START, seed)
        gains["five maps"] = daily_gains(positions, returns_of(shares, START), COST)
        totals = PER_CENT * gains.sum()
        rows.append(totals - totals["market"])
    return pd.DataFrame(rows)


def draw_leads(leads_by_memory):
    """Return a figure of each method's lead, with a dot for each simulated market."""
    methods = ["Markowitz", "bootstrap", "average", "one map", "five maps"]
    figure, ax = plots.panels()
    for k, (memory, leads) in enumerate(leads_by_memory.items()):
        heights = np.arange(len(methods)) + 0.2 * k  # Each memory is drawn a little higher.
        lines = ax.plot(leads[methods].to_numpy().T, heights, "o", color=f"C{k}")
        lines[0].set_label(f"memory {memory}")
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set_yticks(range(len(methods)), methods)
    ax.set(xlabel="lead over the market, percentage points")
    figure.legend(loc="outside upper center", ncols=2)
    return figure


leads_by_memory = {memory: compare_methods(memory) for memory in [0, MEMORY]}
median_leads = pd.DataFrame({memory: leads.median() for memory, leads in leads_by_memory.items()})
print("\nThese are the median leads in percentage points, with a column for each memory.")
print(median_leads.round())


def draw_memory(memory):
    """Return a figure of the leads in markets without memory, and in markets with this memory."""
    leads = leads_by_memory[memory] if memory in leads_by_memory else compare_methods(memory)
    return draw_leads({0: leads_by_memory[0], memory: leads})


plots.slider(draw_memory, "19_leads", memory=[-0.3, 0.1, 0.2, 0.3, 0.5], start=MEMORY)

# %% [markdown]
# Each dot is one method in one market, and a dot to the right of the black line has beaten the market.
# Without memory, most dots lie to the left. No method can forecast these returns, so those that trade often
# only pay fees, and miss the market's gains while they hold cash. Three of our five markets happened to rise
# strongly, which makes that loss larger than usual. With memory, the networks beat the market in most of the
# runs, even after costs. So the design works when there is something to learn, and five maps do about as well
# as one. The average method becomes much worse. After a fall, the recent highs lie far above the close, so it
# buys just when a further fall is likely.
#
# The slider sets the memory of the orange markets, and each move takes a few seconds. At 0.1, the networks
# still lose to the market. At −0.3, a fall tends to be followed by a rise, and now the average method wins in
# most markets too.
#
# In the printed table, best and worst lie hundreds of points from all the others, even without memory. Large
# gains are always visible in hindsight, and this does not show that anyone could have had them.
#
# ## A failure: reporting the lucky run
#
# Let us return to Google, and do what a hopeful author might do: report only the best of our ten networks.

# %%
NORMAL_QUANTILE = 1.96

best_seed = np.argmax(google_totals)
daily_leads = gains_by_seed[best_seed] - holding_gains
mean_lead = np.mean(daily_leads)
lead_half_width = NORMAL_QUANTILE * np.std(daily_leads, ddof=1) / np.sqrt(len(daily_leads))
print(f"\nThe best network has a total of {google_totals[best_seed]:.0%} after costs,")
print(f"while buying and holding has {np.sum(holding_gains):.0%}.")
print(f"Its daily lead is {mean_lead:.2%} ± {lead_half_width:.2%}.")

# %% [markdown]
# The share lost 30% of its value. (Its printed total is a plain sum of daily gains, and so differs a little.)
# "Our network made a profit while the share fell" would therefore be a true sentence, and a misleading
# one. The interval of its lead contains 0, so even this run could be luck.
#
# Worse, an interval keeps its promise only for a method that was chosen *before* we saw the results. For a
# method with no real lead, the whole interval lies above 0 with the probability 0.025. If we try $K$
# independent methods of this kind, the probability that at least one of them passes is
#
# $$1 - 0.975^K .$$
#
# That is 22% for ten methods, and 92% for a hundred. Every seed, window and rule that we try counts as one
# more method. Choosing among them on the test days is called *data snooping*. The cure is to report every run
# and its median, and to test a chosen method again on later days that played no part in the choice.
#
# ## Summary
#
# - A Kohonen map for each day of a window turns that day into a code, and an MLP forecasts from the codes.
# - A small error in a price is no evidence of skill. Compare it with a baseline, and count the gains.
# - The gain is the portfolio's return minus the cost of the turnover. Frequent trading is expensive.
# - Compare a method with the market, and give the confidence interval of the daily difference.
# - The best of many runs looks good even when none has skill.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **19.1**, by hand. A share returns 1, −2, 3 and 2 per cent on four days. You keep all your money in it on
#   the middle two days, and in cash on the others. A trade costs 0.25%. Give your total in per cent.
# - **19.2**, in code. `half_width(gains)` should return the half-width of the 95% confidence interval for the
#   mean of the array `gains`.
# - **19.3**, by hand. Your positions in two shares are 0.6 and 0.4, and the shares return $+20\%$ and
#   $-10\%$. Give the portfolio's return, and the turnover that brings the positions back to 0.6 and 0.4, both
#   in per cent. Round only at the end.
# - **19.4**, in code. `linear_trader(x, d, new_x)` should fit a linear neuron with a bias, by least squares,
#   to the training inputs `x` and their rises `d`. It returns two arrays: the forecast rises for the rows of
#   `new_x`, and the positions, 1 or 0, that the lesson's rule gives for them.


# %%
def half_width(gains):
    raise NotImplementedError


def linear_trader(x, d, new_x):
    raise NotImplementedError


print()
nl.course.check("19.1", ...)
nl.course.check("19.2", half_width)
nl.course.check("19.3", ...)
nl.course.check("19.4", linear_trader)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **19.5**. A method has a mean daily gain of 0.05%, with $s = 2\%$. After how many days is the half-width
#   as small as that gain? A year has about 250 trading days.
# - **19.6**. Let 1,000 traders toss a coin on each of Google's trading days, to choose the position 0 or 1.
#   Find their totals with `daily_gains` and `google_returns`. A coin trades more often than a network, so
#   set the cost to 0, and compare with the networks' `free_totals`. What fraction of the coins beats the
#   median network, and what fraction beats the best one?
# - **19.7**. Try the Markowitz method on real shares. `get_sample_data("Stocks.csv", asfileobj=False)` is the
#   path of a file of closing prices. Read it with
#   `pd.read_csv(path, comment="#", index_col=0, parse_dates=True)`. Its prices are monthly, with other rows
#   between them, so keep the rows in which `index.day` is 1, and the columns IBM, AAPL, MSFT and XRX. Compute
#   the monthly returns. Make 2,000 random portfolios, each from four numbers of `rng.random` divided by their
#   sum, and find the one with the best Sharpe ratio up to the end of 2005. Compare it with equal parts,
#   before and after that date.
#
# ## Sources
#
# - Karczyński, *Sieci neuronowe jako sposób na optymalizacje podejmowanych decyzji* (Neural networks as a way
#   to optimise decisions), undated slides, for the outline of the design and the table of results.
# - Markowitz (1952), *Portfolio selection*.
# - Efron (1979), *Bootstrap methods: another look at the jackknife*.
# - White (2000), *A reality check for data snooping*.
