"""Reading replies as models really write them, without ever running a draft or half a command."""

from decision_ra.players.reply.reader import read_reply

__all__ = ["read_reply"]
