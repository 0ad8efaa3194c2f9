# The supervisor puts this folder on its agents' PYTHONPATH.
muster_share(muster python/muster)
