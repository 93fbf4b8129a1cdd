"""One module for each place where memories live: reads, and primitive writes."""
