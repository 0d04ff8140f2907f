exports_files(["run_python_test.sh"])
