namespace Arena.Engine.Headless;

sealed class NullSound : ISoundEngine
{
	public bool Dummy => true;
	public float Volume { get; set; }

	public SoundDevice[] AvailableDevices() => [];
	public ISoundSource AddSoundSourceFromMemory(byte[] data, int channels, int sampleBits, int sampleRate) => null;
	public ISound Play2D(ISoundSource sound, bool loop, bool relative, WPos pos, float volume, bool attenuateVolume) => null;
	public ISound Play2DStream(Stream stream, int channels, int sampleBits, int sampleRate, bool loop, bool relative, WPos pos, float volume) => null;
	public void PauseSound(ISound sound, bool paused) { }
	public void StopSound(ISound sound) { }
	public void SetAllSoundsPaused(bool paused) { }
	public void StopAllSounds() { }
	public void SetListenerPosition(WPos position) { }
	public void SetSoundVolume(float volume, ISound music, ISound video) { }
	public void SetSoundLooping(bool looping, ISound sound) { }
	public void SetSoundPosition(ISound sound, WPos position) { }
	public void Dispose() { }
}
