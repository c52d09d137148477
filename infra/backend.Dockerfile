# The API and the workers share this image, since Ray needs the same code on every node.
# PyTorch's wheels bring their own CUDA libraries, so it also serves on a GPU.
FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
# The dependencies come first, so that a change of code does not download them again.
COPY pyproject.toml ./
RUN python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" > requirements.txt \
    && pip install --requirement requirements.txt
COPY README.md LICENSE ./
COPY backend backend
# With no web app, which the other image builds and serves.
RUN HATCH_BUILD_NO_HOOKS=true pip install --no-deps .

FROM python:3.11-slim-bookworm
# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --create-home --uid 1000 yoursprotop \
    && install --directory --owner yoursprotop --mode 700 /data/workspace /data/cache
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH YOURSPROTOP_WORKSPACE=/data/workspace HF_HOME=/data/cache
USER 1000
WORKDIR /home/yoursprotop
EXPOSE 8000
ENTRYPOINT ["yoursprotop"]
CMD ["serve", "--host=0.0.0.0"]
