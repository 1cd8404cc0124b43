"""Tree search: by random play-outs, or guided by a network."""
