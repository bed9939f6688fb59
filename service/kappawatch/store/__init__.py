"""Tables, transactions and queries.

A function that takes a connection never commits. One that takes the database makes its own short transactions.
"""
