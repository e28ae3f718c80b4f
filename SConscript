"""What a consumer's SConstruct calls."""
