---
# Worked out for each task. A fixed path would also be used on the controller, by a task with "connection: local".
ansible_python_interpreter: "{{ lookup('edgeml.jetson._interpreter') }}"
