"""A client for a running kappawatch. It imports nothing of the server, and httpx and pandas only when it needs them."""

from kappawatch.client.calls import Client, ProjectClient
from kappawatch.client.errors import ClientError, SendError, StaleScoresError
from kappawatch.client.lists import ResultList
from kappawatch.client.sending import SendReceipt

__all__ = ["Client", "ClientError", "ProjectClient", "ResultList", "SendError", "SendReceipt", "StaleScoresError"]
