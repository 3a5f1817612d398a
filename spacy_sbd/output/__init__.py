"""Sentences, subtitle cues, streams, and the formats that they are written in."""
