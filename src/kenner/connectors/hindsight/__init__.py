"""The core of Hindsight's HTTP API, over named banks."""
