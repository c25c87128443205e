FROM python:3.11-slim AS build
# Leave it empty (--build-arg EXTRAS=) for an image without speech.
ARG EXTRAS=speech
COPY . /source
RUN python -m venv /opt/cicerone \
    && /opt/cicerone/bin/pip install --no-cache-dir --constraint /source/constraints.txt \
       "/source${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home cicerone && install -d -m 700 -o cicerone /data
COPY --from=build /opt/cicerone /opt/cicerone
ENV PATH=/opt/cicerone/bin:$PATH CICERONE_DATA_DIR=/data HF_HOME=/data/models
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["cicerone"]
CMD ["serve", "--host", "0.0.0.0"]
