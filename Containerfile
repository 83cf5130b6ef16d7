# podman build -t affront .   (or: docker build -f Containerfile -t affront .)
# podman run -e AFFRONT_KEY -p 8080:8080 affront
FROM python:3.14-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE Snakefile config.yaml ./
COPY envs envs
COPY profiles profiles
COPY rules rules
COPY scripts/affront scripts/affront
RUN python -m venv /opt/affront
RUN /opt/affront/bin/pip install --no-cache-dir --constraint envs/requirements.txt ./envs/lite

FROM python:3.14-slim
COPY --from=build /opt/affront /opt/affront
USER 65534:65534
EXPOSE 8080
ENTRYPOINT ["/opt/affront/bin/affront", "serve", "--host", "0.0.0.0"]
