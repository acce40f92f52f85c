FROM python:3.13-slim
ENV PYTHONUNBUFFERED=1 BELIEFLAB_DATA=/data
# So that figures can show Chinese, Japanese and Korean text.
RUN apt-get update && apt-get install --yes --no-install-recommends fonts-wqy-microhei && rm -r /var/lib/apt/lists/*
COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home belieflab \
    && install -d -o belieflab -m 700 /data
USER belieflab
VOLUME /data
EXPOSE 8000
CMD ["belieflab", "serve", "--host", "0.0.0.0"]
