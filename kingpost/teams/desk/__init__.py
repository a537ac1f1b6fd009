"""The ticket desk: classify, diagnose from the order and the policy, and reply."""
