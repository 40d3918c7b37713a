---
# The boards that "python -m tests.boards up" starts.
jetsons:
  hosts:
    xavier:
      ansible_host: 10.88.77.11
    orin:
      ansible_host: 10.88.77.12
