FROM python:3.12-slim

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt

COPY . .
RUN python -m compileall -q explorer && useradd --create-home --uid 10001 explorer
USER 10001

# CPU minutes of training ahead, so that a class finds its models ready
ARG WARM_MINUTES=10
ENV CTR_EXPLORER_CACHE=/home/explorer/cache
RUN mkdir "$CTR_EXPLORER_CACHE" && python -m explorer warm --minutes "$WARM_MINUTES"

ENV MALLOC_ARENA_MAX=1
EXPOSE 8501
HEALTHCHECK --start-period=20s \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8501/_stcore/health', timeout=10)"]
CMD ["streamlit", "run", "app.py", "--server.address=0.0.0.0", "--server.port=8501", "--server.headless=true"]
