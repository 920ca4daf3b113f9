using System.Collections.Concurrent;
using System.Text;
using System.Text.Json;
using System.Threading;
using Microsoft.Win32.SafeHandles;

namespace Arena.Protocol;

/// <summary>JSON lines: requests on standard input, replies on a pipe that the engine cannot print to.</summary>
sealed class Channel
{
	const int Version = 1;

	readonly BlockingCollection<string> requests = [];

	public Stream Output { get; }

	public Channel(int replyDescriptor)
	{
		Output = new FileStream(new SafeFileHandle(replyDescriptor, true), FileAccess.Write, 0);
		Output.Write(Encoding.UTF8.GetBytes($"{{\"protocol\":{Version}}}\n"));
		new Thread(ReadRequests) { IsBackground = true }.Start();
	}

	public T Receive<T>() => JsonSerializer.Deserialize<T>(requests.Take(), Json.Options);

	public void Send(object reply) => Output.Write([.. JsonSerializer.SerializeToUtf8Bytes(reply, Json.Options), (byte)'\n']);

	/// <summary>An empty line, which tells a long job from a hang.</summary>
	public void SendHeartbeat() => Output.WriteByte((byte)'\n');

	void ReadRequests()
	{
		using var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
		while (input.ReadLine() is { } line)
			requests.Add(line);

		// The pipe closes however the parent dies, and this thread sees it even in the middle of a job.
		Environment.Exit(0);
	}
}
