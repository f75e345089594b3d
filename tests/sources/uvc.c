/* A USB 2 webcam, as the kernel shows it. Preloaded, it answers for any file that is called video0, video1 or video2:
 * the camera, its node for metadata, and a second one that is in use. The file's bytes are the frame. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FAIL(code) (errno = (code), -1)
static const unsigned formats[] = {V4L2_PIX_FMT_YUYV, V4L2_PIX_FMT_MJPEG};
static const unsigned sizes[][2] = {{640, 480}, {1280, 720}, {1920, 1080}};
static const unsigned rates[][3][2] = {{{30, 15}, {10, 5}, {5}}, {{30, 15}, {60, 30}, {30, 15}}};
static struct v4l2_pix_format now = {640, 480, V4L2_PIX_FMT_YUYV};
static struct v4l2_fract interval = {1, 30};

static int node_of(int fd) {
    char link[32], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    char *name = readlink(link, path, sizeof path - 1) > 0 ? strrchr(path, '/') : NULL;
    return name && strlen(name) == 7 && !strncmp(name, "/video", 6) ? name[6] - '0' : -1;
}

int ioctl(int fd, unsigned long request, void *argument) {
    int node = node_of(fd);
    if (node < 0) return ((int (*)(int, unsigned long, void *))dlsym(RTLD_NEXT, "ioctl"))(fd, request, argument);
    switch ((unsigned)request) {
    case VIDIOC_QUERYCAP: {
        struct v4l2_capability *it = argument;
        strcpy((char *)it->card, node == 2 ? "USB Capture" : "HD Pro Webcam C920");
        it->capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_META_CAPTURE | V4L2_CAP_STREAMING | V4L2_CAP_DEVICE_CAPS;
        it->device_caps = V4L2_CAP_STREAMING | (node == 1 ? V4L2_CAP_META_CAPTURE : V4L2_CAP_VIDEO_CAPTURE);
        return 0;
    }
    case VIDIOC_ENUM_FMT: {
        struct v4l2_fmtdesc *it = argument;
        if (it->index > 1 || it->type != V4L2_BUF_TYPE_VIDEO_CAPTURE) return FAIL(EINVAL);
        it->pixelformat = formats[it->index];
        return 0;
    }
    case VIDIOC_ENUM_FRAMESIZES: {
        struct v4l2_frmsizeenum *it = argument;
        if (it->index > 2) return FAIL(EINVAL);
        it->type = V4L2_FRMSIZE_TYPE_DISCRETE;
        it->discrete = (struct v4l2_frmsize_discrete){sizes[it->index][0], sizes[it->index][1]};
        return 0;
    }
    case VIDIOC_ENUM_FRAMEINTERVALS: {
        struct v4l2_frmivalenum *it = argument;
        const unsigned *offered = rates[it->pixel_format == V4L2_PIX_FMT_MJPEG][it->width / 640 - 1];
        if (it->index > 1 || !offered[it->index]) return FAIL(EINVAL);
        it->type = V4L2_FRMIVAL_TYPE_DISCRETE;
        it->discrete = (struct v4l2_fract){1, offered[it->index]};
        return 0;
    }
    case VIDIOC_S_FMT: {
        struct v4l2_pix_format *it = &((struct v4l2_format *)argument)->fmt.pix;
        if (node == 2) return FAIL(EBUSY);
        if (it->pixelformat != V4L2_PIX_FMT_MJPEG) it->pixelformat = V4L2_PIX_FMT_YUYV;
        it->field = V4L2_FIELD_NONE;
        now = *it;
        return 0;
    }
    case VIDIOC_G_FMT:
        ((struct v4l2_format *)argument)->fmt.pix = now;
        return 0;
    case VIDIOC_S_PARM:
        interval = ((struct v4l2_streamparm *)argument)->parm.capture.timeperframe;
        /* fall through */
    case VIDIOC_G_PARM:
        ((struct v4l2_streamparm *)argument)->parm.capture.capability = V4L2_CAP_TIMEPERFRAME;
        ((struct v4l2_streamparm *)argument)->parm.capture.timeperframe = interval;
        return 0;
    case VIDIOC_REQBUFS:
        ((struct v4l2_requestbuffers *)argument)->count = 2;
        return 0;
    case VIDIOC_DQBUF:
        usleep(1000000 * interval.numerator / interval.denominator);
        /* fall through */
    case VIDIOC_QUERYBUF: {
        struct v4l2_buffer *it = argument;
        struct timespec time;
        clock_gettime(CLOCK_REALTIME, &time);
        it->timestamp = (struct timeval){time.tv_sec, time.tv_nsec / 1000};
        it->length = 2 * now.width * now.height;
        it->bytesused = now.pixelformat == V4L2_PIX_FMT_MJPEG ? 100000 : it->length;
        it->m.offset = 0;
        return 0;
    }
    case VIDIOC_G_INPUT:
        *(int *)argument = 0;
        /* fall through */
    case VIDIOC_S_INPUT: case VIDIOC_ENUMINPUT: case VIDIOC_QBUF: case VIDIOC_STREAMON: case VIDIOC_STREAMOFF:
        return 0;
    }
    return FAIL(ENOTTY);
}
