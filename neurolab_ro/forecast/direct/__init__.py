"""Networks that predict each step ahead directly, with no feedback.

A closed-loop network predicts one step, and builds the next on that guess. A direct network is told how far
ahead to look, and reads only what was known at the origin of the forecast:

    z(t) = baseline(t) + f(features of the past, of the time t, and of the inputs)

Its errors cannot pile up, and it can read last week, last year and the calendar at no extra cost. Read
`history` first. Then read `features`, `calendar_features` and `direct` among the stages, and last `part`.
"""
