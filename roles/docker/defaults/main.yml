---
# Written by "make generate".
jetson_user: null
jetson_docker_enabled: false
jetson_docker_data_dir: null
jetson_docker_images: []
