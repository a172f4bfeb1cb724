"""The features of each spatial phrase. Each measures a misfit, so a perfect fit scores zero whatever the weights."""
