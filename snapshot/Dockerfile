# Build from the root of the repository. The official OpenRA release exists for x86-64 only:
#   docker build --platform linux/amd64 -f snapshot/Dockerfile -t decision-ra .
FROM python:3.12-slim-bookworm

# Passed on to `decision-ra setup`, as in "--sha256 HEX".
ARG SETUP_OPTIONS=""

# hadolint ignore=SC2086
RUN --mount=type=bind,target=/source /source/snapshot/install.sh ${SETUP_OPTIONS}

WORKDIR /app
CMD ["bash"]
