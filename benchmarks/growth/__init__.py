"""How the time to read repository text grows with its length."""
