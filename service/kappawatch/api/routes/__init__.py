"""The routes of the API, one module for each group. Only `api.app` imports them."""
