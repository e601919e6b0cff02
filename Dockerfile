FROM python:3.11-slim

WORKDIR /app
COPY requirements.txt .
RUN python -m venv /opt/venv \
    && /opt/venv/bin/pip install --no-cache-dir -r requirements.txt \
    && useradd --uid 10001 --no-create-home --home-dir /tmp logitlab \
    && mkdir /lessons
ENV PATH=/opt/venv/bin:$PATH

COPY . .
# A read-only container could not keep compiled files, and would compile at every start.
RUN chmod -R a+rX . && python -m compileall -q .

# Without its welcome message, Streamlit does not ask the internet for this machine's address.
# Idle BLAS threads spin on a core that other sessions need.
# With few arenas, glibc reuses what one session's thread has freed for the next.
ENV STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_PORT=8501 \
    STREAMLIT_SERVER_HEADLESS=true \
    STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE=true \
    LOGITLAB_LESSONS=/lessons \
    OPENBLAS_NUM_THREADS=1 \
    MALLOC_ARENA_MAX=2

USER 10001
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=20s CMD ["python", "-c", "\
import http.client, os; \
server = http.client.HTTPConnection('127.0.0.1', int(os.environ['STREAMLIT_SERVER_PORT'])); \
base = os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/'); \
server.request('GET', os.path.join('/', base, '_stcore/health')); \
assert server.getresponse().read() == b'ok'"]
ENTRYPOINT ["streamlit", "run", "app.py"]
