---
# The boards that "python -m simulator up" starts.
jetsons:
  hosts:
    xavier:
      ansible_host: 10.88.77.11
    orin:
      ansible_host: 10.88.77.12
