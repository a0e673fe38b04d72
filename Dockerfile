# Never built: Kenner was developed on a machine without Docker. docs/deploy.md has the details.
FROM python:3.13-slim

RUN useradd --create-home --uid 1000 kenner && install -d -o kenner /data /models /app

COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[postgres]'

USER kenner
# Mount or copy your app's module and kenner.yaml here.
WORKDIR /app
ENV KENNER_DATA_DIR=/data KENNER_MODELS_DIR=/models
# In the image, so that a replica starts without a download.
RUN kenner models

VOLUME /data
EXPOSE 8000
ENTRYPOINT ["kenner"]
CMD ["serve", "--host", "0.0.0.0"]
