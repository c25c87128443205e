"""What a policy sees and may do. Each file computes one space of `policy_store.spaces`."""
