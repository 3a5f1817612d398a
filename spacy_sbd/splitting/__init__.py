"""From a `Transcript` to sentences, at once or as a stream."""
