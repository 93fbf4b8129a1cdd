"""What a person meant by a message: a rule, a decision, a fact or none of them."""
