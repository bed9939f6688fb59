FROM python:3.13-slim AS build
WORKDIR /source
RUN python -m venv /opt/kappawatch
COPY requirements.txt .
RUN /opt/kappawatch/bin/pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md ./
COPY service service
COPY workers workers
COPY migrations migrations
RUN /opt/kappawatch/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
COPY --from=build /opt/kappawatch /opt/kappawatch
RUN useradd --create-home --uid 10001 kappawatch
USER 10001
WORKDIR /home/kappawatch
ENV PATH=/opt/kappawatch/bin:$PATH PYTHONUNBUFFERED=1
# The SQLite file and the secret key are kept under it, unless the settings say otherwise.
VOLUME /home/kappawatch
EXPOSE 8000
ENTRYPOINT ["kappawatch"]
CMD ["serve", "--host", "0.0.0.0"]
