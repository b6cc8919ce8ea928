"""Error on unseen rows: accrete against five peers from scikit-learn."""
