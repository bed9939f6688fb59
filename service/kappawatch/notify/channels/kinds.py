"""The registry of the kinds of channel, and sending to a stored channel of any kind."""

import logging
import traceback
from typing import Annotated, get_args

from pydantic import Field, TypeAdapter

from kappawatch.alerting.notifications import Notification
from kappawatch.domain.errors import KappawatchError
from kappawatch.notify.channels.base import ChannelSettings, Message, SendOutcome
from kappawatch.notify.channels.discord import DiscordSettings
from kappawatch.notify.channels.mail import MailSettings
from kappawatch.notify.channels.slack import SlackSettings
from kappawatch.notify.channels.teams import TeamsSettings
from kappawatch.notify.channels.webhook import WebhookSettings
from kappawatch.runtime import Runtime
from kappawatch.store.channels import StoredChannel

logger = logging.getLogger(__name__)

# The registry. The dashboard offers the kinds in this order.
_Registered = WebhookSettings | SlackSettings | TeamsSettings | DiscordSettings | MailSettings

CHANNEL_KINDS: tuple[type[ChannelSettings], ...] = get_args(_Registered)
NewChannel = Annotated[_Registered, Field(discriminator="kind")]
SETTINGS: TypeAdapter[NewChannel] = TypeAdapter(NewChannel, config={"hide_input_in_errors": True})


def project_url(runtime: Runtime, notification: Notification) -> str:
    return f"{runtime.public_url()}/projects/{notification.data.project}"


def send(runtime: Runtime, channel: StoredChannel, message: Message) -> SendOutcome:
    """Make one attempt and return its outcome, even if it fails. It may take seconds, so hold no transaction."""
    try:
        settings = SETTINGS.validate_json(runtime.vault.decrypt(channel.encrypted_settings))
        return settings.send(message)
    except KappawatchError as error:  # another key, or a name that now leads to a refused address
        return SendOutcome("temporary", str(error))
    except Exception as error:
        # Without the error's own words, which may hold a secret.
        where = "".join(traceback.format_tb(error.__traceback__))
        logger.error("Sending to channel %d raised %s\n%s", channel.id, type(error).__name__, where)
        return SendOutcome("temporary", "Something went wrong in kappawatch. Its log has the details.")
