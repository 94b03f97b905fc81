"""Trains a small Go network on positions that a teacher has labelled."""
