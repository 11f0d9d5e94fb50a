"""English, in plain code: finding what a speaker asserted, and reading what a fact claims. No model runs here."""
