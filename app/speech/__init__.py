"""Audio to N-best words, and words to audio. The models need the extra `speech`."""

import os

# Both libraries report on their use to their makers unless told not to before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
