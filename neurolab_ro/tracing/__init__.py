"""Two ways to watch training: `trace` tabulates every update, and a `Recording` keeps every epoch's weights.

`tables` holds the `Trace` that `trace` returns. `cells`, `text_layout`, `latex` and `frames` format it.
"""
