using System.Text.Json;
using System.Text.Json.Serialization;

namespace Arena.Protocol;

static class Json
{
	public static readonly JsonSerializerOptions Options = new()
	{
		PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
		DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
		Converters = { new CellConverter() },
	};

	sealed class CellConverter : JsonConverter<CPos>
	{
		// A CPos has twelve bits for each coordinate, and would wrap a larger one back onto the map.
		const int Limit = 2047;

		public override CPos Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options)
		{
			var cell = new CPos(ReadCoordinate(ref reader), ReadCoordinate(ref reader));
			reader.Read();
			return cell;
		}

		public override void Write(Utf8JsonWriter writer, CPos cell, JsonSerializerOptions options)
		{
			writer.WriteStartArray();
			writer.WriteNumberValue(cell.X);
			writer.WriteNumberValue(cell.Y);
			writer.WriteEndArray();
		}

		static int ReadCoordinate(ref Utf8JsonReader reader)
		{
			reader.Read();
			return (int)Math.Clamp(reader.GetDouble(), -Limit, Limit);
		}
	}
}
