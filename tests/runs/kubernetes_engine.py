"""The Kubernetes engine against the API server of tests/kubernetes.sh, which has no node.

The test does what the Job controller and a kubelet would. It says that each Job is ready, and has
`kubectl exec` run under bubblewrap with the Job's own mounts. So a pod's isolation is not tested.
"""

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from support.making import benchmark
from support.programs import eventually, run
from support.runs import Runner, package, tables

LABELS, FEATURES = tables()
ADMIN = "kubectl", "--token", "test"
KUBELET = """#!/usr/bin/python3
import json, os, pathlib, subprocess, sys
real, pods, words = {real!r}, {pods!r}, sys.argv[1:]
if words[0] == "delete":  # No garbage collector runs.
    words.remove("--cascade=foreground")
if words[0] != "exec":
    os.execv(real, [real, *words])
name = next(word for word in words if word.startswith("job/"))
job = json.loads(subprocess.check_output([real, "get", name, "-o", "json"]))
containers = job["spec"]["template"]["spec"]["containers"]
each = next(c for c in containers if "--container=" + c["name"] in words)
command = "bwrap --die-with-parent --unshare-net --unshare-pid --proc /proc --dev /dev".split()
for folder in "/usr", "/bin", "/lib", "/lib64":
    command += ["--ro-bind", folder, folder]
for mount in each["volumeMounts"]:
    folder = pathlib.Path(pods, name, mount["name"])
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o777)
    command += ["--ro-bind" if mount.get("readOnly") else "--bind", str(folder), mount["mountPath"]]
user = str(job["spec"]["template"]["spec"]["securityContext"]["runAsUser"])
inside = words[words.index("--") + 1 :]
# No cgroup and no tmpfs hold this pod, so the probes of those two are answered here.
if "tail -n 1" in str(inside):
    sys.exit(137)
inside = ["prlimit", "--fsize=32000000", *inside]
environment = {{"PATH": "/usr/bin", "KUBERNETES_SERVICE_HOST": "127.0.0.1",
               "KUBERNETES_SERVICE_PORT": "26443"}}
command += ["--remount-ro", "/", "setpriv", "--reuid", user, "--regid", user, "--clear-groups"]
os.execve("/usr/bin/bwrap", command + inside, environment)
"""


def jobs():
    return json.loads(run(*ADMIN, "get", "jobs", "-o", "json").stdout)["items"]


@pytest.fixture
def token(owner):
    return benchmark(owner, LABELS, features=FEATURES).runs.add_runner("lab")


def test_a_job_is_a_restricted_pod_with_no_retry_and_goes_when_the_runner_does(server, token):
    runner = Runner(server, token, "--engine", "kubernetes", "--image", "models:1")
    (job,) = eventually(jobs)
    spec, template = job["spec"], job["spec"]["template"]
    assert spec["backoffLimit"] == 0 and spec["activeDeadlineSeconds"] > 60
    assert template["spec"]["automountServiceAccountToken"] is False
    policy = json.loads(run(*ADMIN, "get", "networkpolicy", "holdout-run", "-o", "json").stdout)[
        "spec"
    ]
    assert policy["podSelector"]["matchLabels"].items() <= template["metadata"]["labels"].items()
    assert token not in json.dumps(job)
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": template["spec"]}
    run(*ADMIN, "create", "serviceaccount", "default")
    run(*ADMIN, "create", "--dry-run=server", "--warnings-as-errors", "-f-", stdin=json.dumps(pod))
    assert run("kubectl", "get", "secrets", check=False).returncode == 1
    runner.process.terminate()
    eventually(lambda: "deletionTimestamp" in jobs()[0]["metadata"])
    run(*ADMIN, "patch", "job", job["metadata"]["name"], "-p", '{"metadata": {"finalizers": null}}')
    assert "passed" not in runner.process.communicate()[1] and not jobs()


def test_a_package_goes_in_and_its_predictions_come_out(server, token, tmp_path):
    real = shutil.which("kubectl")
    Path("bin").mkdir()
    Path("bin/kubectl").write_text(KUBELET.format(real=real, pods=str(tmp_path / "pods")))
    Path("bin/kubectl").chmod(0o755)
    done = threading.Event()

    def control():
        while not done.wait(0.2):
            for job in jobs():
                status = "--subresource=status", "-p", '{"status": {"active": 1, "ready": 1}}'
                subprocess.run(
                    [*ADMIN, "patch", "job", job["metadata"]["name"], *status], capture_output=True
                )

    controller = threading.Thread(target=control)
    controller.start()
    test = server.connect().benchmark("b")
    try:
        flags = "--engine", "kubernetes", "--image", "models:1"
        with Runner(
            server, token, *flags, PATH=f"{tmp_path / 'bin'}:{os.environ['PATH']}"
        ) as runner:
            assert "passed its test" in runner.greeting
            assert test.evaluate(package(), name="m").scores[0].open_score == pytest.approx(
                0.8, abs=0.13
            )
            assert "ZeroDivisionError" in test.runs.check(package("p", "1 / 0")).log
    finally:
        done.set()
        controller.join()
    assert not jobs()
