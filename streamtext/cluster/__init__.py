"""Work on other machines, through Dask. Only these modules import it, and only when asked for a cluster."""
