"""The numbers by which a forecaster decides what to do, in the order in which they act.

The code reads each of them from here when it needs it. So an experiment may assign another value before a
fit, as `tests/benchmarks/ablation.py` does. Guards against rounding, and the definitions of the features,
stay beside the code that uses them.
"""

# The split, and the outliers

MIN_ROWS = 6
"""A shorter series is refused. This one has four rows to train on, one to choose by and one to judge by."""
CLIPPING_MARGIN = 1.02
"""The raw data must have an error this many times smaller than the clipped data, in order to be used.

Clipping has the benefit of the doubt, since it costs little if the values are real, and saves much if not.
"""
OUTLIERS_TO_EXPECT_MORE = 2
"""After this many outliers in the past, a newest row that looks like one is taken for one more."""
LATE_INPUT_SHARE = 0.45
"""An input that first moves after this share of the rows would be almost absent from the training rows."""
MIN_ROWS_TO_SPLIT = 40
"""The split is moved past a late input's first move only if this many rows remain to be shared out."""
MAX_STRAY_ROWS = 2
"""An input that stays far outside its range for more rows than this has really moved."""
IMPLAUSIBLE_RANGES_WHEN_NEWEST = 10.0
"""A newest value that passes the range of the series by this many times its width is always clipped."""
MAX_GAP_SHARE = 0.25
"""A row is learned only if at most this share of the rows that fill its lags are gaps."""

# The seasons and the transform

SEASON_SIGNIFICANCE = 0.05
"""The data show a season if the p-value of its test is below this."""
SEASON_SIGNIFICANCE_WITH_INPUTS = 0.001
"""The level is stricter with inputs, since they may explain what looks like a weak season."""
LONGEST_FURTHER_SEASON = 2100
"""A season around a shorter one may have this many rows. A week of five-minute rows, 2,016, just fits."""
REPEATING_INPUT_SHARE = 0.9
"""An input repeats with a period if the means of the slots explain this share of its variance."""
TRANSFORM_MARGIN = 1.3
"""An alternative replaces the default only if its validation error is this many times smaller."""
TRANSFORM_MARGIN_WITH_INPUTS = 1.1
"""With inputs the function has a smaller margin, since only the few rows with a promotion tell it apart."""
FIXED_PHASE_MARGIN = 1.1
"""A cycle counts as a season if subtracting it divides the validation error by this much.

The weakest cycle that is looked for has a fifth of the variance. If its phase were fixed, it would gain 1.12.
"""
MIN_DEFAULT_HORIZON = 12
"""By default the horizon is one season, but at least this many steps, so that a trend has time to show."""
CYCLES_IN_HORIZON = 3
"""With a cycle, it is this many cycles, since an error in the phase or the amplitude builds up slowly."""
MAX_DEFAULT_HORIZON = 100
"""No default horizon of such a series has more steps than this. Longer runs would be fewer, or cost more."""

# The inputs

PLAIN_INPUT_SIGNIFICANCE = 0.02
"""An input helps if its value now and at its dead time has a p-value below this. Of useless ones, 2% pass."""
WIDE_INPUT_SIGNIFICANCE = 0.002
"""It also helps if its lags, curves and products together have a p-value below this."""
MAX_DEAD_TIME = 100
MIN_ROWS_PER_DEAD_TIME = 4
"""No dead time is sought beyond the first number, or beyond the training rows divided by the second."""
PEAK_STANDARD_ERRORS = 3.5
"""The largest correlation must be this many standard errors. The usual 2 is too low for the best of many."""
MIN_SHARE_OF_PEAK = 0.05
"""A lag before the peak counts as part of the response only if its correlation is above this share of it."""
DEAD_TIME_MARGIN = 1.02
"""A dead time must divide the validation error by this much, or the input is taken to act at once."""
MIN_LATE_EFFECT_T = 3.0
"""An effect is used only if it lies this many standard errors from zero, which chance rarely brings about."""
FAR_OUTSIDE = 0.25
"""An input is far outside its range when it passes an end by this share of the range's width."""

# The lags and the trend

ORDERS = (1, 2, 3, 4, 6, 9, 13, 20, 30)
"""These orders are tried on most series. Each is about half as large again as the one before."""
PLANT_ORDERS = (1, 2, 3, 4, 6, 9)
"""For a plant only these are tried, since each input adds as many lags again."""
ORDERS_BESIDE_DIRECT = (1, 2, 4, 9, 30)
"""If a season is subtracted and direct networks share the forecast, this coarser choice does as well."""
MAX_INPUT_ORDER = 2
"""Except for a plant, an input is read at no more than this many lags after its first."""
MAX_TRIAL_ORDER = 6
"""Target transforms are compared at one middling order, which is the largest allowed one up to this."""
MIN_ROWS_PER_LAG = 4
"""An order is tried only if it leaves this many training rows for each weight of the linear part."""
LEVEL_LAGS = 36
PLANT_LEVEL_LAGS = 10
"""The level is smoothed over at most so many lags, for most series and for a plant. More slow the runs."""
MAX_SEASONAL_LAG = 170
"""A longer season is not fed back, as its delay line would be slow. A week of hours, 168, just fits."""
ROWS_BEYOND_TWO_SEASONS = 8
"""Seasonal lags are tried only if the training rows exceed two seasons by more than this many."""
FIT_WEIGHT = 10
"""The one-step fit of a series counts this many times as much as a few overlapping validation runs."""
MIN_ROWS_TO_SHOW_NOISE = 48
"""With fewer rows, the tests for noise would often miss a level that does move."""
AUTOCORRELATION_LIMIT = 3.1
NYBLOM_LIMIT = 0.743
"""Of a thousand series of independent values, about one passes the first limit, and ten the second."""
LEVEL_SHIFT_THRESHOLD = 3.0
"""An error is a sign of a new level if it lies this many standard deviations from zero."""
LEVEL_SHIFT_ROWS = 5
"""This many last rows must all show that sign. With fewer, a brief spike could pass for a new level."""

# The closed-loop networks to try

SMALL_SIZE = 2
"""The first network to be tried has this many hidden neurons, which even a short series can train."""
GRID_SIZES = (3, 8)
GRID_ORDERS = (2, 3, 4, 6, 9, 13, 20)
"""On a series that is clearly not linear, each of these sizes is also tried at each of these orders.

A plant stops at the highest of `PLANT_ORDERS`. Without inputs, the series' own past must reveal its state.
"""
MAX_GRID_WEIGHTS = 300
"""Above the grid's lowest order, no network costs more than one with a single output and so many weights."""
MIN_ROWS_FOR_GRID = 120
"""With fewer training rows, only the smallest networks are tried, unless the series is a plant's."""
MIN_CANDIDATES = 4
"""If there are fewer networks to try than this, each is tried from several sets of first weights."""
PROBE_ORDER = 4
PROBE_SIZE = 8
PROBE_ROWS = 2000
"""A network of this order and size tests for nonlinearity, on at most this many validation rows."""
MAX_PROBE_ERROR = 0.8
"""Its mean square error must be below this share of the linear one. Chaos gives about 0.1, and noise 1."""
MAX_TUNED_LINEAR_WEIGHTS = 130
"""With several outputs, a linear part of more weights than this stays as least squares has fitted it."""

# Their training

MAX_SEARCH_ROWS = 10_000
"""Each candidate network trains on at most this many rows, which keeps the search quick on a long series."""
ROWS_BESIDE_DIRECT = 2000
"""Fewer rows are enough for the small networks of a nearly linear series that has direct networks too."""
MAX_FINAL_ROWS = 70_000
"""The chosen networks are few, so their last training may use this many rows."""
PREDICTIONS_PER_VALIDATION_ROW = 12
"""Runs overlap, so that a row is predicted up to this many times. More give a steadier but slower score."""
DEFAULT_RULE_EPOCHS = 40
"""The default rule runs for at most this many epochs. It stops sooner if its loss has settled."""
SETTLING_EPOCHS = 3
SETTLED_CHANGE = 1e-3
"""A loss has settled when it has changed by less than this share over the last `SETTLING_EPOCHS` epochs."""
SETTLED_CHANGE_IF_NEARLY_LINEAR = 1e-2
"""Where hidden neurons have little to learn, their last small gains are not waited for."""
MIN_EPOCHS_TO_SETTLE = 7
"""No loss counts as settled before this many epochs, since the first steps may be small ones."""
CLOSED_LOOP_TRIAL_EPOCHS = 10
FINALISTS = 8
"""Every candidate gets a short trial in closed loop, and this many of the best are trained further."""
MANY_ROWS_FINALISTS = 4
"""With very many rows the trial is longer and surer, and each finalist costs more."""
CLOSED_LOOP_EPOCHS = 50
CLOSED_LOOP_REFIT_EPOCHS = 20
"""These limit the closed-loop training of a finalist, and its further training on all rows."""
ACCURATE_ERROR = 0.05
ACCURATE_REFIT_EPOCHS = 50
"""A member whose validation error is below this share of the range has little noise to learn by heart, so
its last training is longer. With very many rows, `train_closed_loop` already makes it longer."""
MIN_CLOSED_LOOP_GAIN = 1.05
"""Closed-loop training is kept if it divides the validation error by more than this. Less may be chance."""
MAX_TRAINING_RUN = 400
"""No training run is longer than this. A longer horizon is cut into runs that start from measured rows."""
MAX_TRAINING_RUN_WITHOUT_INPUTS = 24
"""With no input to hold it, a long run drifts out of phase, and its errors teach only the series' mean."""
CLOSED_LOOP_PATIENCE = 20
"""Training stops when this many epochs have brought no better network."""
MANY_ROWS = 5000
MANY_ROWS_EPOCH_FACTOR = 4
"""With so many training rows there is little to overfit, so epochs and patience are multiplied by this."""
MANY_ROWS_SETTLED_CHANGE = 1e-4
"""The loss then also has to change by less before it counts as settled, since slow progress is still real."""
PRIOR_PRECISION = 3
"""The weight decay stands for a prior belief that each weight has the variance 1 over this number."""
SEARCH_SHARE_OF_BUDGET = 0.4
"""No new candidate is tried after this share of the time, which leaves the rest for the later stages."""

# Stability, and the last training

STRESS_GAIN = 1.5
"""The stress test amplifies the inputs by this factor, which takes them beyond the training range."""
MAX_EXCURSION = 2.0
"""A member with a larger excursion than this is taken to be unstable."""
WINNING_MARGIN = 2.0
MAX_EXCURSION_OF_WINNER = 20.0
"""A steep plant may really go far. So a member whose error is smaller than that of every stable one by the
first factor has the second number as its limit."""
MAX_REFIT_ERROR_RATIO = 1.2
"""The refitted ensemble's error on the held-out rows may be this many times that of the judged one."""

# The direct networks

EXAMPLES_PER_ROW = 8
MIN_EXAMPLES_PER_NETWORK = 5000
MAX_EXAMPLES_PER_NETWORK = 30_000
"""A network learns from this many random pairs of an origin and a step, within these limits."""
SPECIAL_DAY_SHARE = 0.15
"""If the user has named special days, this share of the examples is drawn from them."""
DECAY_TIMES_ROWS = 8
"""The weight decay is this over the number of rows. As with any prior belief, more data outweighs it."""
MIN_DIRECT_ROWS = 200
"""By default, a shorter series gets no direct networks. They have too many weights for it."""
MIN_ROWS_FOR_ANY_DIRECT = 30
"""They are refused for a series of fewer rows than this, even if the user asks for them."""
MIN_CYCLES = 4
"""The direct networks read a season only if the series covers it this many times."""
MAX_REACH = 400
MAX_REACH_SHARE = 0.25
"""The networks learn to look ahead by the horizon, but by at most so many rows and this share of all."""
MAX_TARGET_EXCESS = 0.5
"""A raw value may leave the range of the clipped ones by this share of its width. A holiday's fits, but a
typing error does not."""
MAX_SPECIAL_DAY_EXCESS = 30.0
"""A day that the user has named is expected to stand out, and is believed up to this many widths away."""
TRIAL_MEMBERS = 1
"""The trial trains at most this many networks for each output, which saves time."""
MIN_DIRECT_SHARE = 0.1
"""With a smaller share than this, the direct networks are left out, unless the user asked for them."""
MIN_UNFAVOURED_SHARE = 0.5
"""With no season, calendar or input to read they have no advantage, and must earn at least this share."""
FIRST_STEPS = (1, 2, 4, 8, 16)
"""The share is also worked out on so many first steps, where a smooth series suits the closed loop best."""
MAX_DIRECT_BLOCKS = 50
"""Past their reach, the direct networks go on from their own medians, for at most this many reaches."""

# The ensemble

ROWS_PER_MERIT_EXPONENT = 10
MIN_MERIT_EXPONENT = 1
MAX_MERIT_EXPONENT = 4
"""The exponent of a member's merit is the number of validation rows over the first, within these limits."""
MANY_ROWS_MERIT_EXPONENT = 12
"""Networks that were trained in closed loop on very many rows differ by skill and not luck, and get this."""
MIN_MERIT = 0.05
"""A candidate with less merit than this would hardly change the forecast, and is left out."""
SHARE_EXPONENT = 10
"""A share of the direct networks counts in proportion to its mean absolute error to minus this power."""
SHARE_PRIOR_POWER = 2
"""Larger shares are favoured by this power, since those networks gain more from the last training."""
FAR_WORSE_DIRECT = 2.0
"""That training cannot make up for a held-out error that is this many times the closed loop's."""

# The intervals

PENALTY_PER_PARAMETER = 3.0
"""Each added parameter must gain this much log-likelihood. It is about Schwarz's penalty at 400 rows."""
MIN_BLOCK_GROWTH = 1.2
"""The errors are growing only if those of each block are this many times those of the block before it."""
JARQUE_BERA_LIMIT = 13.8
"""Jarque and Bera's statistic passes this for one in a thousand large Gaussian samples."""
WIDENING_POWER = 0.25
MAX_FULL_WIDENING = 3
"""The widening that the held-out errors ask for is limited to the second number, and raised to the first."""
ONE_OFF_EVENTS = 2
"""What happened only this often, such as a typing error, is not expected to go on, and moves no mean."""
RARE_DAY_COUNT = 2
RARE_DAY_DOUBT = 0.2
"""A special day is rare if the fitted rows hold it at most so often. Its effect may then be wrong by this
share of itself, divided by the number of times that it was seen."""
NEWEST_ROWS = 12
"""A change is sought in this many last fitted rows, and any added since. An older one shows in the errors."""
MAX_SPIKE_ROWS = 3
"""A change that has lasted for more rows than this is no spike."""
OUT_OF_DATE_RATIO = 3.0
"""The weights are out of date when the errors on added rows are this many times those at the fit."""

# The verdict

CLEAR_GAIN = 0.97
"""The networks have skill only if their error is below this share of the best naive forecast's."""
CLEAR_LOSS = 1.05
"""A baseline is called better when the networks' error is above this multiple of its own."""
CONFIDENCE = 0.975
"""A forecast with no real gain passes the test with a probability of about 1 − CONFIDENCE."""
CONFIDENCE_WITH_OVERLAP = 0.999
"""The level is stricter when runs are longer than the blocks, since the blocks then depend on each other."""
FAR_BETTER = 2.0
"""A baseline is far better when the networks' error is above this multiple of its own."""
