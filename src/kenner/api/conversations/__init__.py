"""A customer's conversations, as a chat window shows them and hears of changes in them."""
