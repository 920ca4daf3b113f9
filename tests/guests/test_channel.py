"""The JSON-lines channel, over a real socket and a real child's pipes."""

import asyncio
import socket
import subprocess
import sys

import pytest
from pydantic import BaseModel

from decision_ra.system.channel import Channel, ChannelLost
from decision_ra.system.processes import Child


class Text(BaseModel):
    text: str


ECHO = """
import asyncio
from pydantic import BaseModel
from decision_ra.system.channel import Channel, ChannelLost

class Text(BaseModel):
    text: str

async def main():
    channel = await Channel.over_stdio()
    print("noise from a library", flush=True)
    try:
        while True:
            last = await channel.receive(Text)
            channel.send(last)
    except ChannelLost:
        channel.send(Text(text=last.text.upper()))
        await channel.flush()

asyncio.run(main())
"""


async def connected(silence_s=None):
    """A channel, and the raw reader and writer at its other end."""
    ours, theirs = socket.socketpair()
    channel = Channel(*await asyncio.open_connection(sock=ours), silence_s=silence_s)
    return channel, *await asyncio.open_connection(sock=theirs)


def test_a_child_talks_over_its_own_stdio_and_flushes_before_it_exits():
    async def talk(child):
        channel = await Channel.over_pipes(child.stdout, child.stdin)
        message = Text(text="é\n" * 200_000)
        channel.send(message)
        assert await channel.receive(Text) == message
        channel.close_output()
        assert (await channel.receive(Text)).text == message.text.upper()
        with pytest.raises(ChannelLost, match="closed"):
            await channel.receive(Text)
        with pytest.raises(ChannelLost, match="broke"):
            await channel.flush()
        channel.abort()
        channel.abort()

    with Child([sys.executable, "-c", ECHO], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        asyncio.run(talk(child))


def test_raw_lines_are_bounded_and_blank_ones_are_skipped():
    async def read():
        channel, _, writer = await connected()
        writer.write(b"\n \r\n12345\n" + b"x" * 100 + b"\n123456\nnext\ntorn")
        writer.close()
        lines = [await channel.receive_line(5) for _ in range(4)]
        with pytest.raises(ChannelLost, match="closed"):
            await channel.receive_line(5)
        assert channel.is_mid_line
        channel.abort()
        return lines

    assert asyncio.run(read()) == [b"12345", b"xxxxxx", b"123456", b"next"]


@pytest.mark.parametrize(
    ("sent", "how"),
    [(b"x" * 51, "over 50 bytes"), (b"\xff\n", "protocol"), (b'{"text": 1}\n', "protocol"), (b"", "0.1 s")],
)
def test_bad_input_and_silence_lose_the_channel(sent, how):
    async def read():
        channel, _, writer = await connected(silence_s=0.1)
        writer.write(sent)
        with pytest.raises(ChannelLost, match=how):
            await channel.receive(Text, 50)
        channel.abort()
        writer.close()

    asyncio.run(read())


def test_a_heartbeat_outlasts_the_silence_limit_and_the_last_message_arrives():
    async def talk():
        listening, reader, writer = await connected(silence_s=0.5)
        speaking = Channel(reader, writer)
        speaking.start_heartbeat(0.02)
        receiving = asyncio.create_task(listening.receive(Text))
        await asyncio.sleep(0.7)
        closing = asyncio.create_task(speaking.close(Text(text="bye")))
        assert await receiving == Text(text="bye")
        listening.abort()
        await closing

    asyncio.run(talk())
