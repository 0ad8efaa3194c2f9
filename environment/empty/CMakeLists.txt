cmake_minimum_required(VERSION 3.18)
project(empty C)
find_package(Muster REQUIRED)

muster_world(empty DATA scenarios)
muster_world_environment()
