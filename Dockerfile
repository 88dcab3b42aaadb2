ARG BASE=python:3.11-slim

FROM ${BASE} AS build
# For a small image, pass the options that PyTorch's install page gives for its CPU build.
ARG PIP_OPTIONS=""
WORKDIR /source
COPY . .
RUN python3 -m venv /opt/sangdam \
    && /opt/sangdam/bin/pip install --no-cache-dir ${PIP_OPTIONS} --constraint constraints.txt .

FROM ${BASE}
COPY --from=build /opt/sangdam /opt/sangdam
RUN useradd --system --uid 10001 --create-home --home-dir /data sangdam
ENV PATH=/opt/sangdam/bin:$PATH \
    SANGDAM_HOME=/data/home \
    SANGDAM_CACHE=/data/cache \
    HF_HOME=/data/huggingface
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
# The first start downloads and compiles models.
HEALTHCHECK --start-period=15m \
    CMD ["python3", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
ENTRYPOINT ["sangdam"]
CMD ["serve", "--host", "0.0.0.0"]
