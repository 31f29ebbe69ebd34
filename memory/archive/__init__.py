"""Where older conversations are kept: compressed packs, and a catalogue of what they hold."""
