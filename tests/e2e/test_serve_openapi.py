"""schemathesis holds the server to its own description."""

import subprocess
import sys

from served import documents

CHECKS = [
    *("not_a_server_error", "status_code_conformance", "content_type_conformance"),
    *("response_schema_conformance", "negative_data_rejection", "missing_required_header"),
]


def test_generated_requests_get_the_answers_that_are_described(nearkin, server, prose):
    boss = server.user("boss", "--administrator")
    boss("PUT", "indexes/news", {})
    texts = documents({"a": (text := prose(60)), "b": text})
    boss("POST", "indexes/news/documents", texts)
    check = boss.ended(boss("POST", "checks", texts))
    server.start("--max-queued-jobs", 1000)
    nearkin.write(
        "schemathesis.toml",
        f'[parameters]\n"path.index" = "news"\n"path.id" = "a"\n"path.check" = "{check["id"]}"\n',
    )
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/v1/openapi.json"]
    command += ["--header", f"Authorization: Bearer {boss.token}", "--checks", ",".join(CHECKS)]
    command += ["--phases", "fuzzing", "--max-examples", "6", "--seed", "1", "--no-shrink"]
    command += ["--generation-database", "none", "--suppress-health-check", "all"]
    # These would take away what the others need.
    for name in "sign_out", "revoke_token", "delete_index", "delete_check":
        command += ["--exclude-operation-id", name]
    done = subprocess.run(command, cwd=nearkin.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
