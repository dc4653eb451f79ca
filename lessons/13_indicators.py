# %% [markdown]
# # 13. Indicators of a time series
#
# **Goals.** Describe change with differences, indices and rates; average them in the right way; tell flows
# from stocks. This needs no earlier lesson.
#
# Sales rise by 25% and then fall by 20%. Have they grown?
#
# ## Two bases, four indicators
#
# A level $y_t$ is compared with a base $b$. A *fixed* base is one chosen row, usually the first. A *chained*
# base is the row before.
#
# $$\text{change} = y_t - b \qquad \text{index} = 100\,\frac{y_t}{b}$$
#
# $$\text{rate} = \text{index} - 100 \qquad \text{one per cent} = \frac{b}{100}$$
#
# ## By hand
#
# | $y$ | fixed change | fixed index | chained change | chained index | chained rate | one per cent |
# |---|---|---|---|---|---|---|
# | 80 | 0 | 100 | | | | |
# | 100 | 20 | 125 | 20 | 125 | 25 | 0.8 |
# | 80 | 0 | 100 | −20 | 80 | −20 | 1 |
#
# Chained changes add up to the fixed change, and chained indices multiply up to the fixed index. Rates do
# neither, since each has its own base: one per cent was worth 0.8 on the way up and 1 on the way down.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import plots, series

nl.course.begin()

sales = [80, 100, 80]
table = series.indicators(sales)
print(table)
assert table["chained", "rate"][1:].tolist() == [25, -20]

# %% [markdown]
# ## Mean indicators
#
# The mean change is the constant step that leads from the first level to the last. The mean index is the
# constant factor that does so, which is a geometric mean:
#
# $$\bar\Delta = \frac{y_n - y_1}{n - 1} \qquad \bar I = 100\left(\frac{y_n}{y_1}\right)^{1/(n-1)}$$
#
# Both use only the two ends, so it is wise to look at sub-periods too. Here are yearly totals of airline
# passengers.

# %%
monthly = nl.datasets.airline()
yearly = monthly.groupby(monthly.index.year).sum()
whole = series.mean_indicators(yearly)
thirds = series.mean_indicators(yearly, parts=3)
print("\nAirline passengers")
print(whole.round(1))
print(thirds.round(1))
for notice in series.notices(yearly):
    print(notice)
assert thirds["change"].is_monotonic_increasing and thirds["rate"].is_monotonic_decreasing

years = yearly.index
t = np.arange(len(years))
first_level = yearly.iloc[0]
mean_change = whole["change"].item()
mean_factor = whole["index"].item() / 100
indicators = series.indicators(yearly)

figure, (left, right) = plots.panels(1, 2)
left.plot(yearly, "o", label="passengers")
left.plot(years, first_level + mean_change * t, label="by the mean change")
left.plot(years, first_level * mean_factor**t, label="by the mean index")
left.set(xlabel="year", ylabel="thousands")
left.legend()
right.bar(years, indicators["chained", "rate"])
right.set(xlabel="year", ylabel="chained rate, %")
plots.show(figure, "13_growth")

# %% [markdown]
# From one sub-period to the next the mean change rises while the mean rate falls. "Growth sped up" and
# "growth slowed down" are both true, of different indicators.
#
# ## Two ways to go wrong
#
# The plain mean of the rates +25% and −20% is +2.5%, for sales that did not grow at all.
#
# And not every series can be added up. Sales are a *flow*, measured over intervals. Staff are a *stock*,
# counted at moments, and a sum would count the same people again and again. A stock has a chronological mean,
# which weights each level by how long it lasted: for 10, 20 and 60 it is $(10/2 + 20 + 60/2)/2 = 27.5$.

# %%
mean_of_rates = table["chained", "rate"].mean()
means = series.mean_indicators(sales)
mean_rate = means["rate"].item()
print(f"\nThe mean of the rates is {mean_of_rates}%, and the mean rate is {mean_rate}%.")
assert mean_of_rates == 2.5 and mean_rate == 0

staff = [10, 20, 60]
try:
    series.total(staff, kind="moment")
except nl.InputError as error:
    print(error)
assert series.chronological_mean(staff) == 27.5

# %% [markdown]
# ## Comparable values
#
# Money must be compared at constant prices, and a country's totals for each inhabitant. Wages that rise from
# 100 to 120, while prices rise by half, have fallen.

# %%
wages = [100, 120]
real_wages = series.deflate(wages, prices=[100, 150])
print("\nWages at the first year's prices:", real_wages)
assert real_wages.tolist() == [100, 80]

# %% [markdown]
# ## Summary
#
# - Changes add, indices multiply, and rates do neither.
# - Average growth with the geometric mean, and check sub-periods.
# - A stock has no total. Use its chronological mean.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **13.1**, by hand. Give the mean index, in per cent, of the levels 50, 80 and 72.
# - **13.2**, in code. `chained_rates(y)` should return the rate of each level against the one before it, in
#   per cent.


# %%
def chained_rates(y):
    raise NotImplementedError


nl.course.check("13.1", ...)
nl.course.check("13.2", chained_rates)

# %% [markdown]
# To go further:
#
# 1. Run `neurolab-ro describe` on a file of your own. Is its series a flow or a stock?
# 2. Why is the value of one per cent the same in every row when the base is fixed?
#
# ## Sources
#
# - G. Box and G. Jenkins (1976), *Time Series Analysis*, series G.
