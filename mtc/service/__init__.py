"""The daemon: wires intake, engine and records, and retrains at night."""
